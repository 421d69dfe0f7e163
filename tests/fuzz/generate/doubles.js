// Generates small kernels in the default precision, whose calls have data that needs float64 and data that does not by
// turns.
'use strict';
const { makeValue } = require('../../api-js/cases/values.js');
const { generateKernel } = require('./kernel.js');
const { isWideNumber } = require('./numbers.js');
const { counted } = require('./random.js');

const WIDE_NUMBERS = [2 ** 24 + 1, -(2 ** 24) - 0.5, 2 ** 31 - 1, 1767225600123, 2 ** 53 - 1, 1e30, 1e300, -1e-40];

const isFloatArray = value => value.type?.startsWith('Float');
const mapElements = (data, change) =>
  (typeof data === 'object' ? Array.from(data, item => mapElements(item, change)) : change(data));

const narrowNumber = number => (isWideNumber(number) ? Math.fround(number) : number);

// Returns the elements as plain lists, and most of them with digits that float32 lacks.
function withFractions(random, array) {
  const change = number => (random.chance(0.7) ? number + random.between(-99, 99) / 1000 : number);
  return mapElements(makeValue(array), number => narrowNumber(change(number)));
}

function narrowed(random, value) {
  if (typeof value === 'number') return narrowNumber(value);
  if (!isFloatArray(value)) return value;
  return value.vectors || random.chance(0.3) ? { ...value, type: 'Float32Array' } : withFractions(random, value);
}

function asFloat64Array(random, value) {
  if (!Array.isArray(value) && !isFloatArray(value)) return undefined;
  const form = value.vectors ? { vectors: true } : { flat: random.chance(0.3) };
  return { type: 'Float64Array', data: withFractions(random, value), ...form };
}

function withWideElement(random, value) {
  if (!Array.isArray(value)) return random.pick(WIDE_NUMBERS);
  const at = random.between(0, value.length - 1);
  return value.map((item, index) => (index === at ? withWideElement(random, item) : item));
}

const WIDENINGS = {
  Float64Array: asFloat64Array,
  'wide number': (random, value) => typeof value === 'number' && random.pick(WIDE_NUMBERS),
  'wide element': (random, value) => Array.isArray(value) && withWideElement(random, value),
};

// A production that gives the call with one of its `args` or `constants` widened, if one can be.
const widening = (part, widen) => (random, call) => {
  const changes = Object.entries(call[part]).map(([key, value]) => [key, widen(random, value)]);
  const [key, value] = random.pick(changes.filter(([, widened]) => widened)) ?? [];
  return value && { ...call, [part]: Object.assign(structuredClone(call[part]), { [key]: value }) };
};

const WIDE_CALLS = counted(Object.fromEntries(Object.entries(WIDENINGS).flatMap(([name, widen]) => [
  [`${name} as an argument`, [1, widening('args', widen)]],
  [`${name} as a constant`, [2, widening('constants', widen)]],
])));

// Constants that stay are not set again, so it is the arguments alone that change how they are stored.
const CONSTANTS = counted({
  'constants that outlast a change of precision': [2, calls =>
    calls.map(call => ({ ...call, constants: calls[0].constants }))],
  'constants that change with the precision': [1, calls => calls],
});

function generateDoubles(random, seed) {
  const program = generateKernel(random, seed, { callCount: random.between(2, 4) });
  const narrowCalls = program.calls.map(({ output, args, constants }) => ({
    output,
    args: args.map(value => narrowed(random, value)),
    constants: Object.fromEntries(Object.entries(constants).map(([key, value]) => [key, narrowed(random, value)])),
  }));
  const calls = random.byWeight(CONSTANTS, narrowCalls)
    .map((call, index) => ((seed + index) % 2 === 0 && random.byWeight(WIDE_CALLS, random, call)) || call);
  return { ...program, calls, settings: { outputType: 'float64' } };
}

module.exports = { generateDoubles };
