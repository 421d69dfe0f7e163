// The package's entry point for `import`. It exports the same objects as `require` gives, so that `instanceof` holds in
// a program that uses both.
import weft from './index.js';

export default weft;
export const {
  GPU, Input, input, Texture, alias, utils, plugins, WebGPUBufferResult, WebGPUContext,
  Kernel, CPUKernel, GLKernel, HeadlessGLKernel, WebAssemblyKernel, WebGL2Kernel, WebGLKernel, WebGPUKernel,
} = weft;
