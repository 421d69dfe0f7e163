// Draws the data of an ordinary program, and the ways by which the kernel reaches it.
//
// A holding is {name, role, describe, paths}. `describe(grid)` gives its value for one call, as a case would, and each
// of `paths` is an expression for it. One that is written may have `outerPaths` too, which only read it.
// Every number is a small multiple of a half, so that nothing rounds.
'use strict';
const { counted } = require('./random.js');

const INTEGERS = ['Int32Array', 'Int32Array', 'Uint32Array', 'Int16Array', 'Uint16Array', 'Int8Array', 'Uint8Array'];
const FLOATS = ['Float32Array', 'Float32Array', 'Float32Array', 'Float64Array', 'Array'];
const TYPES = [...INTEGERS, ...FLOATS, ...FLOATS, 'Uint8ClampedArray'];

const cellCount = grid => grid.reduce((product, size) => product * size);

// `sizeFor` gives the sizes for a grid, x first. With `isTexture` it may be uploaded.
function array(random, type, sizeFor, { isTexture = false, ...rest }) {
  const flat = type !== 'Array' && random.chance(0.3);
  const range = [/^Uint/.test(type) ? 0 : -9, 9, FLOATS.includes(type) ? random.pick([1, 0.5]) : 1];
  const texture = isTexture && type === 'Float32Array' && random.chance(0.3);
  const describe = grid =>
    ({ type, size: sizeFor(grid), random: range, seed: random.between(1, 999), flat, ...(texture && { texture }) });
  return { type, describe, ...rest };
}

// The sizes of most such arrays stay the same from call to call. None is a column, which has loose indexing.
function table(random, type, rank, rest) {
  const least = axis => (rank === 2 && axis === 0 ? 2 : 1);
  const draw = () => random.several(rank, rank, axis => random.between(least(axis), [40, 9, 5, 4, 3, 3][rank - 1]));
  const size = draw();
  return array(random, type, random.chance(0.3) ? draw : () => size, { rank, isTexture: rank <= 3, ...rest });
}

function listOfRecords(random) {
  const number = () => random.between(-18, 18) / 2;
  const item = () => ({ mass: random.between(-9, 9), at: [number(), number()], tint: { level: number() } });
  const longest = random.pick([3, 16, 40]);
  return { role: 'list', describe: () => random.several(1, longest, item) };
}

// Each cell has `stride` elements of such an array to itself.
function own(random, gridRank) {
  const isNested = random.chance(0.5);
  const stride = random.pick([1, 1, 1, 2, 3]);
  const sizeFor = grid => (isNested ? [...stride > 1 ? [stride] : [], ...grid] : [stride * cellCount(grid)]);
  const isTexture = !isNested || stride === 1 || gridRank < 3;
  return array(random, random.pick(TYPES), sizeFor, { role: 'own', isNested, stride, isTexture });
}

const READ = counted({
  'whole number': [2, random => ({ role: 'number', describe: () => random.between(-9, 9) })],
  'table of 1 to 3 axes': [3, random => table(random, random.pick(TYPES), random.between(1, 3), { role: 'table' })],
  'table of 4 to 6 axes': [2, random => table(random, random.pick(TYPES), random.between(4, 6), { role: 'table' })],
  'list of records': [2, listOfRecords],
});

// All updates of one array are of one `kind`, since only those give the same result in any order.
const tally = (kinds, types) => random =>
  table(random, random.pick(types), random.pick([1, 1, 1, 2, 3, 4, 6]), { role: 'tally', kind: random.pick(kinds) });

const WRITTEN = counted({
  'elements of a cell\'s own': [5, own],
  'sums in place': [3, tally(['add'], [...INTEGERS, ...FLOATS])],
  'bits in place': [1, tally(['and', 'or', 'xor'], INTEGERS)],
  'marks in place': [1, tally(['mark'], TYPES)],
  'atomic marks': [0.5, tally(['atomic mark'], INTEGERS)],
  'claimed slots': [1, random => array(random, 'Int32Array', grid => [cellCount(grid) + 1], { role: 'slots' })],
});

const targetOfInto = (random, gridRank) =>
  array(random, random.pick(['Float32Array', 'Int32Array', 'Uint8Array']), grid => [cellCount(grid)],
    { role: 'table', rank: 1, isTarget: true, isTexture: gridRank === 1 });

// Collects the texts of the kernel's parameters, and of the arguments, constants and scope that feed them.
class Wiring {
  parameters = [];
  args = [];
  constants = [];
  // Each is [variable, value].
  scope = [];
  #count = 0;
  #record = null;

  newName(prefix) {
    return `${prefix}${++this.#count}`;
  }

  addArgument(parameter, value) {
    this.parameters.push(parameter);
    this.args.push(value);
  }

  // Fields gather in one record, whose text is made last.
  addField(value) {
    this.#record ??= [];
    const key = this.newName('field');
    this.#record.push(`${key}: ${value}`);
    return `data.${key}`;
  }

  finish() {
    if (this.#record) this.addArgument('data', `{ label: 'unread', ${this.#record.join(', ')} }`);
  }
}

// A way takes the name of a holding, wires it up, and returns the kernel's expression for it.
const way = connect => (wiring, value) => connect(wiring, value, wiring.newName('given'));

const AS_ARGUMENT = counted({
  'plain argument': [4, way((wiring, value, name) => (wiring.addArgument(name, value), name))],
  'field of an argument': [3, (wiring, value) => wiring.addField(value)],
  'nested field': [1, (wiring, value) => `${wiring.addField(`{ inner: ${value}, spare: [1, 2] }`)}.inner`],
  'destructured parameter': [2, way((wiring, value, name) =>
    (wiring.addArgument(`{ first: ${name} }`, `{ before: 1, first: ${value} }`), name))],
  'nested pattern': [1, way((wiring, value, name) =>
    (wiring.addArgument(`{ outer: { ${name} } }`, `{ outer: { ${name}: ${value} } }`), name))],
});

const IN_SCOPE = counted({
  'outer name': [5, way((wiring, value, name) => (wiring.scope.push([name, value]), name))],
  'field of an outer name': [3, way((wiring, value, name) =>
    (wiring.scope.push([name, `{ label: 'unread', inner: { part: ${value} } }`]), `${name}.inner.part`))],
});

const AS_CONSTANT = way((wiring, value, name) =>
  (wiring.constants.push(`${name}: ${value}`), `this.constants.${name}`));

const ALIASES = counted({ 'aliased argument': [1, () => 2] });

// Returns the `holdings`, and their `wiring`.
function drawHoldings(random, gridRank, { writes, hasTarget }) {
  const read = random.several(1, 4, () => random.choose(READ, random));
  const written = writes ? random.several(1, 3, () => random.choose(WRITTEN, random, gridRank)) : [];
  const wiring = new Wiring();
  const holdings = [...read, ...written, ...hasTarget ? [targetOfInto(random, gridRank)] : []].map(holding => {
    const name = wiring.newName('held');
    const isArgument = holding.isTarget || written.includes(holding);
    const count = random.chance(0.25) ? random.byWeight(ALIASES) : 1;
    const ways = isArgument ? AS_ARGUMENT : [...AS_ARGUMENT, ...IN_SCOPE, [1, AS_CONSTANT]];
    const paths = random.several(count, count, () => random.byWeight(ways, wiring, name));
    const isAlsoOuter = holding.role === 'own' && random.chance(0.15);
    return { ...holding, name, paths, outerPaths: isAlsoOuter ? [random.byWeight(IN_SCOPE, wiring, name)] : [] };
  });
  wiring.finish();
  return { holdings, wiring };
}

module.exports = { INTEGERS, drawHoldings };
