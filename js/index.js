'use strict';

const { alias } = require('./alias');
const { GPU } = require('./gpu');
const { Input, input } = require('./input');
const { Kernel } = require('./kernel');
const { CPUKernel, GLKernel, HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel } =
  require('./kernel-classes');
const { Texture } = require('./texture');
const { utils } = require('./utils');

// Programs destructure `plugins: { mathRandom }` on import. In Weft, Math.random() is part of the language.
const plugins = { mathRandom: { name: 'mathRandom', functionMatch: 'Math.random()', functionReturnType: 'Number' } };

// The module is the class itself, carrying every named export. index.mjs names them again for `import`.
module.exports = Object.assign(GPU, {
  default: GPU,
  GPU, Input, input, Texture, alias, utils, plugins,
  Kernel, CPUKernel, GLKernel, HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel,
});
