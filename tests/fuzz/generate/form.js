// Generates kernels and workloads under the settings that change a result's form: its type, its width, a reduction or a
// scatter.
'use strict';
const { RESULTS, generateKernel } = require('./kernel.js');
const { generateWorkload } = require('./workload.js');

const OUTPUT_TYPES = ['float32', 'float64', 'int32', 'uint32', 'int16', 'uint16', 'int8', 'uint8', 'uint8clamped'];
const REDUCTIONS = ['sum', 'min', 'max', 'argmin', 'argmax'];
const WIDE_RESULTS = [['floats', 6], ['shortList', 7], ['doubles', 18], ['longList', 19]];

// For each rank, these grids are long enough along some axis for a reduction to take several stages.
const LONG_GRIDS = [[[20011], [16384]], [[3, 5003], [5003, 3], [131, 129]], [[2, 3, 2503], [5, 1201, 2], [29, 23, 19]]];

// Seeds take these in turn, and each gets its own count of turns, so that a short run has every type and reduction.
const FORMS = [
  (random, turn) => ({ outputType: OUTPUT_TYPES[turn % OUTPUT_TYPES.length] }),
  (random, turn) => ({ reduce: REDUCTIONS[turn % REDUCTIONS.length] }),
  (random, turn) => ({ reduce: REDUCTIONS[turn % REDUCTIONS.length], reduceAxis: 'x' }),
  (random, turn) =>
    ({ scatter: { size: random.pick([1, 2, 7, 16, 256, 5001, 130001, 131072]), op: REDUCTIONS[turn % 3] } }),
];

function drawProgram(random, { scatter, reduce }) {
  const isScalar = scatter || reduce?.startsWith('arg');
  const isReduced = Boolean(reduce);
  if (random.chance(0.3)) {
    const workload = generateWorkload(random, random.between(0, 999), { scatter, isScalar, isReduced });
    return { ...workload, isDouble: false, isWorkload: true };
  }
  const results = isScalar ? [[scatter ? null : 'number', 1]] : random.pick([RESULTS, RESULTS, WIDE_RESULTS]);
  const program = generateKernel(random, 0, { results, scatter, isReduced });
  if (results !== WIDE_RESULTS && random.chance(0.1)) {
    const [call] = program.calls;
    program.calls = [{ ...call, output: random.pick(LONG_GRIDS[call.output.length - 1]) }];
  }
  return program;
}

function generateForm(random, seed) {
  const settings = FORMS[seed % FORMS.length](random, Math.floor(seed / FORMS.length));
  const program = drawProgram(random, settings);
  if (settings.reduceAxis) settings.reduceAxis = random.pick('xyz'.slice(0, program.calls[0].output.length));
  if (random.chance(0.5)) settings.precision = 'double';
  if (random.chance(0.5)) settings.flat = true;
  if (random.chance(0.4)) settings.outputType ??= random.pick(['float64', random.pick(OUTPUT_TYPES)]);
  return { ...program, settings };
}

module.exports = { generateForm };
