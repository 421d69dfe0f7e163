// Runs a case through the package.
'use strict';
const { argumentTypes, makeValue } = require('./values.js');

function run({ GPU, input }, test, mode, precision) {
  const gpu = new GPU({ mode });
  try {
    for (const { name, source } of test.functions) gpu.addFunction(source, { name });
    const kernel = gpu.createKernel(test.source, {
      output: test.output,
      constants: makeValue(test.constants, input),
      argumentTypes: argumentTypes(test.args),
      loopMaxIterations: test.loopLimit,
      randomSeed: test.seed,
      precision,
    });
    return kernel(...makeValue(test.args, input));
  } finally {
    gpu.destroy();
  }
}

// WebGPU refuses data that needs float64. A case's answer holds in float32 too, so it is then asked for that.
async function runInMode(library, test, mode) {
  try {
    return await run(library, test, mode);
  } catch (error) {
    if (mode !== 'webgpu' || !error.message.includes('set the precision to single')) throw error;
    return run(library, test, mode, 'single');
  }
}

module.exports = { runInMode };
