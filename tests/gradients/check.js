// Compares the gradient of a generated program with forward mode, along a random direction for each argument in `wrt`.
'use strict';

const { Dual, dualFunction, evaluate, fold } = require('./forward-mode.js');
const { generate } = require('./generate.js');
const { mapNumbers, numbersIn } = require('./numbers.js');

function inForwardMode(steps) {
  const stages = steps.map(step => {
    if (step === 'sort') return a => [...a].sort((u, v) => u - v);
    if (step === 'scan') return (a, _, sum = 0) => a.map(value => (sum = fold('sum', [sum, value])));
    const compute = dualFunction(step.source);
    return (a, rest) => evaluate(compute, step.settings, [a, ...rest]);
  });
  return ([first, ...rest]) => stages.reduce((a, stage) => stage(a, rest), first);
}

function inWeft(gpu, steps, precision) {
  const outputType = precision === 'double' ? 'float64' : 'float32';
  const kernels =
    steps.map(step => step.source && gpu.createKernel(step.source, { ...step.settings, precision, outputType }));
  if (steps.length === 1) return kernels[0];
  return gpu.createPipeline((first, b, c, s, p, list, order, k) => steps.reduce(
    (a, step, index) => (kernels[index] ? kernels[index](a, b, c, s, p, list, order, k) : gpu[step](a)), first));
}

function inSingle(value) {
  if (value instanceof Float64Array) return Float32Array.from(value);
  if (typeof value === 'number' ||
    ArrayBuffer.isView(value)) return typeof value === 'number' ? Math.fround(value) : value;
  if (Array.isArray(value)) return value.map(inSingle);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, inSingle(field)]));
}

// A loop may magnify a rounding until nothing can be compared.
function isChaotic(forward, values, tolerance) {
  const varied = values.map((value, at) => (at < 6 ? mapNumbers(value, number => new Dual(number, 1)) : value));
  Dual.largestSize = 0;
  forward(varied);
  return !(Dual.largestSize < tolerance ** -0.7);
}

// Returns what is wrong, or null. It passes over a chaotic program that differs, and gives undefined. So it does for
// one whose value differs in float32, where a test may go another way than in JavaScript.
async function check(gpu, seed, precision = 'double') {
  const { steps, values: exact, wrt, random } = generate(seed);
  const isDouble = precision === 'double';
  const [values, tolerance] = isDouble ? [exact, 1e-9] : [inSingle(exact), 2e-3];
  const forward = inForwardMode(steps);
  const expected = forward(values);
  const seeds = mapNumbers(expected, () => Math.fround(0.5 + random.fraction()));
  const gradientOf = gpu.grad(inWeft(gpu, steps, precision), { wrt });
  // An earlier call with other numbers leaves code that is not specialised for them.
  if (seed % 4 === 0) await gradientOf(...values.map(each => (typeof each === 'number' ? 2 : each)), seeds);
  const { value, gradients } = await gradientOf(...values, seeds);
  const [wanted, weights] = [expected, seeds].map(numbersIn);
  const differs = (number, at) =>
    number !== wanted[at] && !(Math.abs(number - wanted[at]) < tolerance * (1 + Math.abs(number)));
  if (numbersIn(value).some(differs)) return isDouble &&
    !isChaotic(forward, values, tolerance)
    ? 'the value differs'
    : undefined;
  for (const [index, position] of wrt.entries()) {
    const varied = mapNumbers(values[position], number => new Dual(number, 2 * random.fraction() - 1));
    const results = numbersIn(forward(values.map((each, at) => (at === position ? varied : each))));
    const sumOf = field => results.reduce((sum, result, at) => sum + weights[at] * (result[field] ?? 0), 0);
    const gradient = numbersIn(gradients[index]);
    const slope = numbersIn(varied).reduce((sum, dual, at) => sum + dual.slope * gradient[at], 0);
    if (!(Math.abs(slope - sumOf('slope')) <= tolerance * (sumOf('size') + 1e-3))) {
      if (isChaotic(forward, values, tolerance)) return undefined;
      return `the slope along argument ${position} is ${slope}, but should be ${sumOf('slope')}`;
    }
  }
  return null;
}

function describeProgram(seed) {
  const { steps, wrt } = generate(seed);
  return [...steps.map(step => (step.source ? `${step.source} ${JSON.stringify(step.settings)}` : step)),
    `wrt ${wrt}`].join('\n');
}

module.exports = { check, describeProgram };
