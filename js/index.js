// The package's entry point for `require`. The browser bundles are built from it too.
'use strict';

const { GPU } = require('./api/gpu');
const { Kernel } = require('./api/kernel');
const { alias } = require('./compat/alias');
const { CPUKernel, GLKernel, HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel } =
  require('./compat/kernel-classes');
const { plugins } = require('./compat/plugins');
const { utils } = require('./compat/utils');
const { WebGPUContext } = require('./compat/webgpu-context');
const { Input, input } = require('./values/input');
const { Texture } = require('./values/texture');
const { WebGPUBufferResult } = require('./values/webgpu-result');

// The module is the class itself, carrying every named export. index.mjs names them again for `import`.
module.exports = Object.assign(GPU, {
  default: GPU,
  GPU, Input, input, Texture, alias, utils, plugins, WebGPUBufferResult, WebGPUContext,
  Kernel, CPUKernel, GLKernel, HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel,
});
