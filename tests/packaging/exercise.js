// Has a small program that uses the parts of Weft which a bundler or a host could break.
'use strict';

// It is text, since each tool is to transform it.
const EXERCISE = `async function exercise(GPU) {
  const gpu = new GPU({ mode: 'native' });
  const sum = gpu.createKernel(function (values, count) {
    let total = 0;
    for (let i = 0; i < count; i++) total += values[(i + this.thread.x) % 4];
    return total;
  }, { output: [1 << 16] });
  const values = Float32Array.of(1, 2, 3, 4);
  const large = sum(values, 400);
  const twice = gpu.createKernel(function (a) { return 2 * a[this.thread.x]; }, { output: [2], pipeline: true });
  const piped = await gpu.createPipeline(a => twice(twice(a)))([1, 2]);
  const exported = new Function('return ' + sum.toString(values, 4))()();
  const later = await gpu.createKernel(function (a) { return a[1][0]; }, { output: [1], asyncMode: true })([[1], [7]]);
  const results = [large[99], large instanceof Float32Array, piped[1], exported(values, 4)[0], later[0]];
  const engine = /WebAssembly/.test(sum.explain()) ? 'WebAssembly' : 'addon';
  await gpu.destroy();
  return results + ' on ' + engine;
}`;

const expectedFrom = engine => `1000,true,8,10,7 on ${engine}`;

module.exports = { EXERCISE, expectedFrom };
