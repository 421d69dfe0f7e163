// Generates the parts of a workload. Every production takes the scope, and adds to it what it declares.
'use strict';
const { X, Y, confined } = require('./axes.js');
const {
  columnFactor, edgeTest, neighbour, rowFactor, sample, scattered, strideAlongRow, windowed,
} = require('./reads.js');
const { anyStatement, declaration, exit } = require('./statements.js');
const { code, fixed, lines, statement } = require('./tree.js');

const number = code('number');

const SHARED_AXES = ['', '', 'z', 'z', 'y', 'y', 'yz', 'x', 'x', 'xz'];
const POWERS = [-2, -1, 0.5, 2, 3, 4, 5, 6, 7, 8];

// Each small part gets fuel of its own, since the phases are what bound a workload's size.
function fuelled(s, fuel) {
  s.kernel.fuel = fuel;
  return s;
}

const small = (s, type) => fuelled(s, 3).make(type);

function shared(s, make) {
  const favoured = s.random.chance(0.8) ? s.kernel.axes : undefined;
  return confined(s, favoured ?? s.random.pick(SHARED_AXES), make);
}

// These terms are worth precomputing, if cells share them.
const COSTLY = [
  [2, (s, i) => number`(Math.sqrt(${i} + 1 + Math.abs(${neighbour(s)})) / 3)`],
  [1, (s, i) => number`((${small(s, 'number')} + ${i}) / 7 % 3)`],
  [1, (s, i) => number`(((${i} * 94906267 + ${X}) * 1021 % 4294967311) % 17)`],
  [1, (s, i) => number`((${i} * 7 + ${X}) % 5 < (${small(s, 'whole')} + ${i}) % 3 ? ${neighbour(s)} : 1)`],
  [1, (s, i) => number`Math.pow(${neighbour(s)} + ${i} / 16, ${s.random.pick(POWERS)})`],
];

const product = (s, i) => number`(${rowFactor(s, i)} * ${columnFactor(s, i)})`;
const weighted = (s, i) => number`(${shared(s, inner => s.random.choose(COSTLY, inner, i))} * ${neighbour(s)})`;

// Productions of what a loop adds up, given its counter.
const TERMS = [
  [4, product],
  [4, strideAlongRow],
  [4, weighted],
  [1, neighbour],
  [0.2, () => number`Math.random()`],
  [1, s => small(s, 'number')],
];

// A nest of minima and maxima, some of whose leaves may be NaN.
function extreme(s, depth) {
  if (depth === 0 || s.random.chance(0.2)) {
    return s.random.pick([neighbour, neighbour, () => number`(0 / ${neighbour(s)})`, () => small(s, 'number')])(s);
  }
  return number`Math.${s.random.pick(['min', 'max'])}(${extreme(s, depth - 1)}, ${extreme(s, depth - 1)})`;
}

const TESTS = [
  [2, edgeTest],
  [1, s => s.kernel.hasArrays && code('boolean')`(${extreme(s, 2)} ${s.random.pick(['<', '>='])} ${extreme(s, 1)})`],
  [2, s => s.kernel.hasArrays && code('boolean')`(${neighbour(s)} > ${s.random.pick([0, 4, 11])})`],
  [1, s => small(s, 'boolean')],
];

const ownTest = s => s.random.choose(TESTS, s);
const test = s => (s.random.chance(0.5) ? shared(s, ownTest) : ownTest(s));

function addition(s, total, term) {
  const sum = statement`${total} = ${total}${s.random.pick(['', '', ' * 0.5'])} + ${term};`;
  return s.random.chance(0.2) ? statement`if (${test(s)}) {\n${sum}\n}` : sum;
}

const earlyExit = s => statement`if (${test(s)}) {\n${exit(fuelled(s, 1))}\n}`;

const EXTRAS = [
  [6, () => statement``],
  [2, earlyExit],
  [1, s => anyStatement(fuelled(s, 4))],
  [1, s => shared(s, inner => anyStatement(fuelled(inner, 4)))],
];

// Returns a loop that `head` makes for a counter, whose body is what `make` gives.
function loop(s, head, make) {
  const to = { label: s.newName('label'), isLoop: true, canContinue: true };
  const body = s.with({ exits: [...s.exits, to], nesting: 1, trips: 1 });
  const counter = s.newName('i');
  body.variables.push({ name: counter, type: 'whole' });
  const statements = lines([s.random.choose(EXTRAS, body), make(body, counter)]);
  return statement`${to.isNamed ? `${to.label}: ` : ''}${head(s, counter)} {\n${statements}\n}`;
}

function longHead(s, i) {
  const ends = [5, 17, 66, 66, `n - ${X} % 4`, `n - ${Y}`, `Math.min(places[${Y}], n)`];
  const end = s.random.chance(0.45) ? 'n' : s.random.pick(ends);
  const step = s.random.pick([1, 1, 1, 1, 1, 1, 2, 3, 4]);
  if (s.random.chance(0.25)) return `for (let ${i} = ${end}; ${i} >= 0; ${i} -= ${step})`;
  return `for (let ${i} = ${s.random.pick([0, 0, 0, -3, 'r', `${X} & 1`])}; ${i} < ${end}; ${i} += ${step})`;
}

const windowHead = (s, i) => s.random.pick([
  `for (let ${i} = -r; ${i} <= r; ${i}++)`,
  `for (let ${i} = r; ${i} > -2; ${i}--)`,
  `for (let ${i} = 0; ${i} < 3; ${i} += 2)`,
  `for (let ${i} = -1; !(${i} > 1); ${i}++)`,
  `for (let ${i} = Math.max(-${X}, -2); ${i} < Math.min(w - ${X}, 3); ${i}++)`,
  `for (let ${i} = ${X} - r; ${i} <= ${X} + 1; ${i}++)`,
  `for (let ${i} = Math.min(${Y} + 1, h - 1); ${i} >= Math.max(${Y} - 1, 0); ${i}--)`,
  `for (const ${i} of [r])`,
]);

// Declares a total, to which the statements that `make` gives add.
function totalling(s, make) {
  const total = s.declare('v', 'number', true);
  const work = make(total);
  return statement`let ${total} = 0;\n${s.random.chance(0.25) ? statement`if (${test(s)}) {\n${work}\n}` : work}`;
}

const longLoop = s => totalling(s, total => loop(s, longHead, (body, i) =>
  lines(s.random.several(1, 2, () => addition(body, total, s.random.choose(TERMS, body, i))))));

// The loop of a matrix product, with little to keep it from a tile of several rows.
const matrixProduct = s => totalling(s, total => loop(s, (_, i) => `for (let ${i} = 0; ${i} < n; ${i}++)`, (body, i) =>
  statement`${total} += ${product(body, i)};`));

// A loop that takes the same trips in every cell, behind a test of the cell's own data.
function guardedLoop(s) {
  const guard = s.random.pick([code('boolean')`(${neighbour(s)} > ${s.random.pick([0, 4, 11])})`, `${X} > ${Y}`]);
  const head = (_, i) => `for (let ${i} = 0; ${i} < n; ${i}++)`;
  return totalling(s, total => {
    const work = loop(s, head, (body, i) => addition(body, total, s.random.pick([product, weighted])(body, i)));
    return s.random.chance(0.5)
      ? statement`if (${guard}) {\n${exit(fuelled(s, 1))}\n}\n${work}`
      : statement`if (${guard}) {\n${work}\n}`;
  });
}

// Its ends are small, but no range shows that. They may be fractions, -0 or NaN.
function raggedHead(s, i) {
  const ends = [`places[${X}] % 9`, `Math.floor(flat[${X}] % 7)`, `Math.round(-a[${Y}][${X}] % 5)`, `flat[${X}] % 9`];
  const drawEnd = () => `${s.random.pick(ends)} * (flat[${X}] % 2 > 1 / 3 + n * w ? 2e9 : 1)`;
  return `for (let ${i} = ${drawEnd()}; ${i} ${s.random.pick(['<', '<='])} ${drawEnd()} + 3; ${i}++)`;
}

// A loop over a list whose length differs from cell to cell, as a row of a sparse matrix does.
const raggedLoop = s => totalling(s, total => loop(s, raggedHead, (body, i) =>
  addition(body, total, number`(flat[places[${i}]] * b[${i}][places[${X}]] + (1 / ${i} < 0 ? 1 : 0))`)));

// A run that each cell looks up, and that often overlaps those of its neighbours.
const lookedUpRun = s => totalling(s, total => {
  const start = `(places[places[(${X} + y) >> ${s.random.pick([2, 4])}] & 7] & ${s.random.pick([3, 15])})`;
  const head = (_, i) => `for (let ${i} = ${start}; ${i} < ${start} + (${X} & 3) + 8; ${i}++)`;
  return loop(s, head, (body, i) => addition(body, total, number`flat[${i}]`));
});

// Runs at neighbouring entries of a table, as in a cell list. Its entries are in any order, and some reads miss it.
const neighbouringRuns = s => totalling(s, total => {
  const [box, i] = [s.newName('box'), s.newName('i')];
  const [first, last] = s.random.pick([[`(${X} >> 2) - 1`, `(${X} >> 2) + 1`], [`${X} & 7`, `(${X} & 7) + r`]]);
  const skip = s.random.pick(['', '', `if (${box} < 0 || (${box} + ${Y}) % 5 === 4) continue;`]);
  const end = `Math.min(places[${box} + 1], places[${box}] + ${s.random.pick([9, 300])})`;
  const step = statement`${total} = ${total} * 0.5 + flat[${i} & 63] * ${neighbour(s)} + ${i};`;
  return statement`for (let ${box} = ${first}; ${box} <= ${last}; ${box}++) {\n${skip}
for (let ${i} = places[${box}]; ${i} < ${end}; ${i}++) {\n${step}\n}\n}`;
});

// A row of a dynamic programme, in which each element is made from the one that was written before it.
const recurrence = s => totalling(s, total => {
  const [name, length] = [s.newName('row'), s.random.pick([19, 33])];
  const [before, head] = s.random.pick([
    ['- 1', (_, i) => `for (let ${i} = r; ${i} < Math.min(n - ${X} % 9, ${length}); ${i}++)`],
    ['+ 2', (_, i) => `for (let ${i} = ${length - 1} - (${X} & 3); ${i} >= 0; ${i} -= 2)`],
  ]);
  const fill = outer => loop(outer, head, (body, i) => statement`${name}[${i}] =
Math.${s.random.pick(['min', 'max'])}(${name}[${i} ${before}] + 1, ${name}[${i}] + places[places[${X}] + ${i}]);`);
  const kind = s.random.pick([`Array(${length}).fill(3)`, `Float32Array(${length})`, `Int32Array(${length})`]);
  return lines([statement`const ${name} = new ${kind};`, s.random.chance(0.5) ? loop(s, windowHead, fill) : fill(s),
    addition(s, total, number`(${name}[${X} & 15] + ${name}[${length - 1}])`)]);
});

// Each form of a walk gives its declarations, its test, how it takes a node, and how it goes on to two others.
const WALKS = [
  (stack, node, root) =>
    [`const ${stack} = [${root}];`, `${stack}.length > 0`, `const ${node} = ${stack}.pop();`,
      (near, far) => `${stack}.push(${far}, ${near});`],
  (stack, node, root, kind) =>
    [`const ${stack} = new ${kind}(24);\nlet ${stack}Size = 1;\n${stack}[0] = ${root};`, `${stack}Size > 0`,
      `const ${node} = ${stack}[--${stack}Size];`,
      (near, far) => `${stack}[${stack}Size++] = ${far};\n${stack}[${stack}Size++] = ${near};`],
  (stack, node, root, kind) =>
    [`const ${stack} = new ${kind}(24);\nlet ${stack}Size = 0, ${stack}Next = ${root};`, `${stack}Size >= 0`,
      `const ${node} = ${stack}Next;\n${stack}Next = ${stack}[--${stack}Size] ?? 0;`,
      (near, far) => `${stack}Size++;\n${stack}[${stack}Size++] = ${far};\n${stack}Next = ${near};`],
];

// Cells walk one tree with a stack, each into branches of its own and in its own order. A node may be a fraction or -0.
const treeWalk = s => totalling(s, total => {
  const [stack, node, label] = ['stack', 'node', 'label'].map(name => s.newName(name));
  const kind = s.random.pick(['Int32Array', 'Float32Array', 'Float64Array']);
  const [start, goesOn, take, descend] = s.random.pick(WALKS)(stack, node, s.random.pick(['0', '-0', 'r']), kind);
  const to = { label, isLoop: true, canContinue: true };
  const body = s.with({ exits: [...s.exits, to], nesting: 1, trips: 1 });
  const [left, right] = [`2 * ${node} + 1`, `2 * ${node} + ${s.random.pick([2, 2, 1.5])}`];
  const visit = lines([s.random.choose(EXTRAS, body),
    statement`${total} = ${total} / 2 + flat[${node}] + (1 / ${node} < 0 ? 1 : 0);`]);
  const enters = code('boolean')`(flat[${node} + 1] + ${s.random.pick([0, 4])} > ${neighbour(body)})`;
  const order = fixed`if (${test(body)}) {\n${descend(left, right)}\n} else {\n${descend(right, left)}\n}`;
  const trip = fixed`${take}\n${visit}\nif (${node} < 15 && ${enters}) {\n${order}\n}`;
  return fixed`${start}\n${to.isNamed ? `${label}: ` : ''}while (${goesOn}) {\n${trip}\n}`;
});

// A window around a place that the data gives, which may be a fraction, -0 or NaN.
function placedHead(s, i) {
  const place = s.random.pick([`Math.floor(flat[${X}] * 3)`, `flat[${X}]`, `places[${X}]`, `${X} * 3`]);
  const [before, after] = [s.random.between(0, 1), s.random.pick([1, 2, 'r'])];
  return `for (let ${i} = ${place} - ${before}; ${i} < ${place} + ${after}; ${i}++)`;
}

const placedWindow = s => totalling(s, total => loop(s, placedHead, (body, i) =>
  addition(body, total, number`(b[${Y}][${i}] + (1 / ${i} < 0 ? 1 : 0))`)));

// A loop that cells leave on different trips, with much to do on the way out.
const search = s => totalling(s, total => loop(s, longHead, (body, i) => {
  const found = lines(s.random.several(2, 3, () => addition(body, total, s.random.choose(COSTLY, body, i))));
  const leaving = s.random.chance(0.5) ? 'break;' : exit(fuelled(body, 2));
  return lines([addition(body, total, neighbour(body)), statement`if (${total} > 20) {\n${found}\n${leaving}\n}`]);
}));

// A loop in which a test that the cells of a row share decides whether each cell's own work is needed.
const crossing = s => totalling(s, total => loop(s, longHead, (body, i) => {
  const own = number`(${neighbour(body)} * ${X} - ${total} / 4)`;
  return statement`if (${rowFactor(body, i)} > 3 && ${X} * 2 < ${i} * 5 - ${total}) ${total} = ${own};`;
}));

// Each cell walks along a row of its own that lies within the array, once or for each trip of an outer loop.
const ownRow = s => totalling(s, total => {
  const length = s.random.pick([4, 5, 7, 7, 14, 33, 42]);
  const head = (_, i) => s.random.pick([
    `for (let ${i} = 0; ${i} < ${length}; ${i}++)`,
    `for (let ${i} = ${length - 1}; ${i} >= 0; ${i}--)`,
    `for (let ${i} = 1; ${i} <= ${length - 1}; ${i} += 2)`,
  ]);
  const read = i => s.random.pick([`b[${X}][${i}]`, `b[w - 1 - ${X}][${length} - ${i}]`, `flat[${X} * 7 + ${i}]`]);
  const walk = outer => loop(outer, head, (body, i) =>
    statement`${total} += (${read(i)} - ${read(i)} * 2) * ${rowFactor(body, i)};`);
  return s.random.chance(0.4) ? loop(s, windowHead, walk) : walk(s);
});

// Reads at places that come from dividing by an argument, as a pass of an FFT does.
const periodic = s => totalling(s, total => lines(s.random.several(1, 2, () => {
  const at = s.random.pick([X, `(${X} + r)`, `(2 * ${X} + ${Y})`]);
  const period = s.random.pick(['n', '(2 * n)', '(n + r)']);
  return addition(s, total, number`(flat[Math.floor(${at} / ${period}) * n + ${at} % ${period}] + ${at} % n)`);
})));

const stencil = s => totalling(s, total => loop(s, windowHead, outer => loop(outer, windowHead, (body, i) =>
  lines([addition(body, total, neighbour(body)), addition(body, total, s.random.choose(TERMS, body, i))]))));

// A window of a fixed height, as in a convolution, whose sum depends on the order of its terms.
const slidingWindow = s => totalling(s, total => {
  const [low, high] = [s.random.between(-4, 1), s.random.between(2, 6)];
  const head = (_, j) => s.random.pick([
    `for (let ${j} = ${low}; ${j} < ${high}; ${j}++)`,
    `for (let ${j} = ${high}; ${j} > ${low}; ${j}--)`,
  ]);
  const taken = s.newName('taken');
  const weight = j => s.random.pick([`flat[${j} + 2]`, j, `flat[${Y}]`, `flat[${taken}++]`]);
  const tap = (body, j) => statement`${total} = ${total} * 0.5 + ${windowed(body, j)} * ${weight(j)};`;
  const across = (outer, j) => loop(outer, windowHead, body => tap(body, j));
  const taps = loop(s, head, s.random.pick([tap, across]));
  return statement`let ${taken} = ${s.random.pick([0, 'r', X])};\n${taps}\n${total} += ${taken};`;
});

const LONE_READS = [[3, s => strideAlongRow(s, Y)], [2, sample], [2, scattered], [2, neighbour]];

const loneReads = s => totalling(s, total =>
  lines(s.random.several(1, 3, () => addition(s, total, s.random.choose(LONE_READS, s)))));

// A local array that cells may fill alike, and that each then reads at places of its own or at common ones.
function table(s) {
  const [name, length] = [s.newName('list'), s.random.pick([19, 24, 33])];
  const head = (_, i) => `for (let ${i} = 0; ${i} < ${length}; ${i}++)`;
  const fill = shared(s, inner => loop(inner, head, (body, i) =>
    statement`${name}[${i}] = ${s.random.choose(COSTLY, body, i)};`));
  const change = s.random.chance(0.5) ? statement`if (${test(s)}) ${name}[${s.random.pick([3, `${X} & 7`])}] = 2;` : '';
  const use = totalling(s, total => loop(s, head, (body, i) =>
    addition(body, total, number`(${name}[${s.random.pick([i, i, 3, `(${i} + ${X}) & 15`])}] * ${neighbour(body)})`)));
  const kind = s.random.pick(['Float32Array', 'Float64Array', 'Int32Array']);
  return statement`const ${name} = new ${kind}(${length});\n${fill}\n${change}\n${use}`;
}

// Returns a loop that is not counted, and that makes more than a thousand trips in a few cells.
const runaway = s => totalling(s, total => {
  const name = s.newName('left');
  const start = `(${s.random.pick([X, Y, `${X} + ${Y}`])} === ${s.random.pick([0, 2, 17, 70])} ? 2500 : 24)`;
  const step = statement`${total} += ${neighbour(s)};`;
  return fixed`let ${name} = ${start};\nwhile (${name} !== 0) {\n${name} = (${name} - 2) % 4096;\n${step}\n}`;
});

function anything(s, fuel = 12) {
  fuelled(s, fuel);
  return lines([declaration(s, 'number', true), ...s.random.several(1, 3, () => anyStatement(s))]);
}

const PHASES = [[6, longLoop], [3, stencil], [3, loneReads], [1, placedWindow], [1, search], [1, ownRow],
  [1, periodic], [1, crossing], [0.5, lookedUpRun], [0.5, neighbouringRuns], [0.7, recurrence],
  [1.5, slidingWindow], [0.5, treeWalk],
  [1, table], [0.7, runaway], [2, anything]];

const ownPhase = s => s.random.choose(PHASES, s);
const phase = s => (s.random.chance(0.4) ? shared(s, ownPhase) : ownPhase(s));

// Work that cells share, as a whole or as a part of each trip of a loop.
const SHARED_WORK = [
  [2, s => shared(s, longLoop)],
  [2, s => totalling(s, total => loop(s, longHead, (body, i) => addition(body, total, weighted(body, i))))],
  [1, table],
  [0.5, s => shared(s, runaway)],
];

const sharedWork = s => s.random.byWeight(SHARED_WORK, s);

module.exports = {
  addition, anything, earlyExit, guardedLoop, lookedUpRun, loop, matrixProduct, neighbouringRuns, ownRow, periodic,
  phase, raggedLoop, recurrence, search, sharedWork, slidingWindow, stencil, totalling, treeWalk, windowHead,
};
