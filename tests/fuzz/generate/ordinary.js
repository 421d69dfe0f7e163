// Generates kernels that take records, see a scope, write in place and return records. No result depends on the order
// of the cells, so JavaScript can run them one after another.
'use strict';
const { INTEGERS, drawHoldings } = require('./holdings.js');
const { counted } = require('./random.js');
const { code, commas, fixed, joined, lines, statement } = require('./tree.js');

// A place in the kernel is {random, holdings, gridRank, variables, functions, depth}, and is called `s`.
const deeper = s => ({ ...s, depth: s.depth - 1 });
const find = (s, role) => s.random.pick(s.holdings.filter(holding => holding.role === role));
const pathOf = (s, holding) => s.random.pick(holding.paths);

// A production that needs a holding with some role.
const using = (role, production) => s => {
  const holding = find(s, role);
  return holding && production(s, holding);
};

// ---- Elements ----

const below = (s, length) => fixed`(${number(s)} & 255) % ${length}`;

// Returns the row of a table that is `count` steps in, and lies inside.
function rowOf(s, holding, count) {
  const path = pathOf(s, holding);
  const steps = s.random.several(count, count, axis =>
    fixed`[${below({ ...s, depth: 0 }, `${path}${'[0]'.repeat(axis)}.length`)}]`);
  return [fixed`${path}${joined(steps, '')}`, `${path}${'[0]'.repeat(count)}.length`];
}

function elementOf(s, holding) {
  const [row, length] = rowOf(s, holding, holding.rank - 1);
  return fixed`${row}[${below(deeper(s), length)}]`;
}

function elementNear(s, holding) {
  const steps = s.random.several(holding.rank, holding.rank, () => fixed`[(${leaf(s)} | 0) % 3]`);
  return fixed`(${pathOf(s, holding)}${joined(steps, '?.')} ?? 7)`;
}

function ownElement(s, holding) {
  const { isNested, stride } = holding;
  const part = s.random.between(0, stride - 1);
  if (!isNested) return `${pathOf(s, holding)}[${stride > 1 ? `${stride} * cell + ${part}` : 'cell'}]`;
  const steps = [...[...'xyz'.slice(0, s.gridRank)].reverse(), ...stride > 1 ? [part] : []];
  return `${pathOf(s, holding)}[${steps.join('][')}]`;
}

function itemOf(s, list) {
  const path = pathOf(s, list);
  return fixed`${path}[${below(deeper(s), `${path}.length`)}]`;
}

const fieldOfItem = s => s.random.pick(['mass', 'at[0]', 'at[1]', 'tint.level']);

// ---- Expressions, all of which are at most 101 in magnitude ----

const leaf = s => s.random.byWeight([
  [4, () => s.random.pick(s.variables)],
  [1, () => `(${s.random.between(-5, 9)})`],
  [2, using('number', pathOf)],
], s);

const NUMBERS = [
  [4, s => fixed`((${number(deeper(s))} ${s.random.pick('+-')} ${number(deeper(s))}) % 101)`],
  [1, s => fixed`((${number(deeper(s))} | 0) * ${number(deeper(s))} % 101)`],
  [1, s => fixed`(${test(deeper(s))} ? ${number(deeper(s))} : ${number(deeper(s))})`],
  [4, using('table', elementOf)],
  [2, using('table', elementNear)],
  [1, using('table', (s, table) =>
    fixed`(${rowOf(s, table, table.rank - 1)[0]}.reduce((sum, each) => sum + each, 0) % 101)`)],
  [3, using('list', (s, list) => fixed`${itemOf(s, list)}.${fieldOfItem(s)}`)],
  [1, using('list', (s, list) => fixed`(${pathOf(s, list)}[${leaf(s)} | 0]?.${fieldOfItem(s)} ?? 3)`)],
  ...counted({
    'read of what is written': [5, using('own', (s, own) =>
      `(${ownElement(s, { ...own, paths: [...own.paths, ...own.outerPaths] })} % 101)`)],
    'call of an outer function': [3, s => s.functions[0] && fixed`${s.random.pick(s.functions)}(${leaf(s)})`],
  }),
];

const number = s => code('number')`${s.depth <= 0 || s.random.chance(0.2) ? leaf(s) : s.random.choose(NUMBERS, s)}`;
const test = s => code('boolean')`${number(s)} ${s.random.pick(['<', '>', '>=', '!=='])} ${number(s)}`;

// ---- Statements ----

const OPERATORS = { add: ['+=', '+=', '-='], and: ['&='], or: ['|='], xor: ['^='] };
const ATOMICS = { add: ['add', 'sub'], and: ['and'], or: ['or'], xor: ['xor'], 'atomic mark': ['store', 'exchange'] };

// JavaScript truncates after each addition to an integer, so there the order of fractions would show.
const amount = (s, { type }) => (INTEGERS.includes(type) ? fixed`${number(s)} | 0` : fixed`${number(s)} % 8`);

function accumulate(s, tally) {
  if (tally.kind === 'atomic mark') return accumulateAtomically(s, tally);
  const element = elementOf(s, tally);
  if (tally.kind === 'mark') return fixed`${element} = 50;`;
  if (tally.kind === 'add' && s.random.chance(0.3)) return fixed`${element}${s.random.pick(['++', '--'])};`;
  return fixed`${element} ${s.random.pick(OPERATORS[tally.kind])} ${amount(s, tally)};`;
}

function accumulateAtomically(s, tally) {
  if (!INTEGERS.includes(tally.type) || tally.kind === 'mark') return null;
  const [row, length] = rowOf(s, tally, tally.rank - 1);
  const value = tally.kind === 'atomic mark' ? '50' : number(s);
  return fixed`Atomics.${s.random.pick(ATOMICS[tally.kind])}(${row}, ${below(s, length)}, ${value});`;
}

function declare(s, value) {
  const name = `v${++s.names.count}`;
  s.variables.push(name);
  s.assignable.push(name);
  return fixed`let ${name} = ${value};`;
}

function useUpdate(s, own) {
  const element = ownElement(s, own);
  const update = s.random.pick([`${element}++`, `--${element}`, fixed`(${element} += ${number(s)})`,
    fixed`(${element} = ${number(s)})`]);
  return declare(s, fixed`${update} % 101`);
}

function block(s, ...variables) {
  const inner = { ...s, nesting: s.nesting - 1, variables: [...s.variables, ...variables] };
  inner.assignable = [...s.assignable];
  return lines(s.random.several(1, 3, () => anyStatement(inner)));
}

function loop(s) {
  const name = `k${++s.names.count}`;
  const end = s.random.pick(['2', '3', fixed`(${leaf(s)} & 3)`]);
  return fixed`for (let ${name} = 0; ${name} < ${end}; ${name}++) {\n${block(s, name)}\n}`;
}

function loopOverList(s, list) {
  const name = `m${++s.names.count}`;
  return fixed`for (const { mass: ${name} } of ${pathOf(s, list)}) {\n${block({ ...s, nesting: 0 }, name)}\n}`;
}

const nesting = production => s => s.nesting > 0 && production(s);

// Neither of the arrays is written, so the choice must not count as a race with one that is.
function chooseTable(s, table) {
  const other = s.random.pick(s.holdings.filter(({ role, rank }) => role === 'table' && rank === table.rank));
  const name = `t${++s.names.count}`;
  const [first, second] = [pathOf(s, table), pathOf(s, other)];
  const choice =
    s.random.pick([fixed`${test(s)} ? ${first} : ${second}`, fixed`[${first}, ${second}][${leaf(s)} & 1]`]);
  return fixed`const ${name} = ${choice};\n${declare(s, elementOf(s, { ...table, paths: [name] }))}`;
}

const STATEMENTS = [
  [2, using('table', chooseTable)],
  [3, s => declare(s, number(s))],
  [2, s => s.assignable.length > 0 && fixed`${s.random.pick(s.assignable)} = ${number(s)};`],
  [2, nesting(s => fixed`if (${test(s)}) {\n${block(s)}\n}`)],
  [1, nesting(s => fixed`if (${test(s)}) {\n${block(s)}\n} else {\n${block(s)}\n}`)],
  [2, nesting(loop)],
  [1, nesting(using('list', loopOverList))],
  [0.5, s => fixed`if (${test(s)}) ${s.leave(s)}`],
  ...counted({
    'store in place': [5, using('own', (s, own) => fixed`${ownElement(s, own)} = ${number(s)};`)],
    'update in place': [4, using('own', (s, own) =>
      fixed`${ownElement(s, own)} ${s.random.pick(['+=', '-=', '|=', '^=', '||=', '&&='])} ${number(s)};`)],
    'product in place': [1, using('own', (s, own) => `${ownElement(s, own)} *= -1;`)],
    'value of an update': [2, using('own', useUpdate)],
    accumulation: [6, using('tally', accumulate)],
    'atomic update': [4, using('tally', accumulateAtomically)],
  }),
];

const anyStatement = s => statement`${s.random.choose(STATEMENTS, s)}`;

// The first element counts the slots that are taken, from any start, and the rest are a ring of them.
function claim(s, slots) {
  const slot = `Atomics.add(${pathOf(s, slots)}, 0, 1)`;
  return statement`if (${test(s)}) Atomics.store(${pathOf(s, slots)}, 1 + (${slot} + 9 * cells) % cells, 200 + cell);`;
}

function anchorFor(s, holding) {
  if (holding.role === 'slots') return `Atomics.add(${pathOf(s, holding)}, 0, 0);`;
  return holding.role === 'own' ? `${ownElement(s, holding)}++;` : accumulate(s, holding);
}

// ---- The kernel ----

const vector = (s, length) => fixed`[${commas(s.random.several(length, length, () => number(s)))}]`;

// Each gives a function that makes a `return`.
const RESULTS = counted({
  'number as the result': [2, () => s => fixed`return ${number(s)};`],
  'vector as the result': [1, () => s => fixed`return ${vector(s, 3)};`],
  'record as the result': [2, () => s => fixed`return { speed: ${number(s)}, at: ${vector(s, 2)} };`],
  'nested record as the result': [1, () => s => fixed`return { b: { y: ${number(s)}, x: cell }, a: ${number(s)} };`],
});

const SCOPE_FORMS = counted(Object.fromEntries(['object', 'function', 'renaming function'].map(form =>
  [`scope as ${form}`, [1, () => form]])));

const INTO = counted({ 'into an argument': [1, () => RESULTS[0][1]()] });

// A function of the scope sees only the scope.
function outerFunction(s, wiring, index) {
  const isOuter = path => wiring.scope.some(([name]) => path.split('.')[0] === name);
  const holdings = s.holdings.map(holding => ({ ...holding, paths: holding.paths.filter(isOuter) }));
  const body = number({ ...s, holdings: holdings.filter(({ paths }) => paths.length > 0), variables: ['value'] });
  s.functions.push(`outer${index}`);
  return fixed`function outer${index}(value) {\nreturn ${body};\n}`;
}

function drawGrid(random, rank) {
  const widths = rank === 1 ? [1, 3, 17, 64, 257, 3001] : [1, 2, 5, 16, 37];
  return random.several(rank, rank, axis => random.pick(axis === 0 ? widths : [1, 2, 3, 9]));
}

const PLACE = ['const { x, y, z } = this.thread;',
  'const cells = this.output.x * (this.output.y || 1) * (this.output.z || 1);'];
const CELLS = ['x', 'y * this.output.x + x', '(z * this.output.y + y) * this.output.x + x'];

// A call has the `grid`, the `data` of each holding, and the text of the `wiring`.
function generateOrdinary(random) {
  const gridRank = random.pick([1, 1, 2, 2, 3]);
  const [writes, hasTarget] = [random.chance(0.7), random.chance(0.15)];
  const { holdings, wiring } = drawHoldings(random, gridRank, { writes, hasTarget });
  const returnsNothing = writes && !hasTarget && random.chance(0.5);
  const leave = returnsNothing ? () => 'return;' : random.byWeight(hasTarget ? INTO : RESULTS);
  const variables = ['(cell % 101)', ...[...'xyz'.slice(0, gridRank)].map(axis => `(${axis} % 64)`)];
  const s = {
    random, holdings, gridRank, leave, variables,
    assignable: [], functions: [], names: { count: 0 }, depth: 2, nesting: 2,
  };
  const functions = random.several(0, 2, index => outerFunction(s, wiring, index));
  const body = random.several(1, 6, () => anyStatement(s));
  const claims = holdings.filter(({ role }) => role === 'slots').map(slots => claim(s, slots));
  // A kernel that returns nothing must have a write, whatever is shrunk away.
  const written = holdings.find(({ role }) => role === 'own' || role === 'tally' || role === 'slots');
  const anchor = returnsNothing ? [anchorFor(s, written)] : [];
  const head = [...PLACE, `const cell = ${CELLS[gridRank - 1]};`];
  const all = lines([...head, ...body, ...claims, ...anchor, leave(s)]);
  const dynamicOutput = random.chance(0.3);
  const first = drawGrid(random, gridRank);
  const calls = random.several(1, 3, () => {
    const grid = dynamicOutput ? drawGrid(random, gridRank) : first;
    return { grid, data: Object.fromEntries(holdings.map(({ name, describe }) => [name, describe(grid)])) };
  });
  const { args, constants, scope } = wiring;
  const settings = {
    wiring: { args, constants, scope, target: holdings.find(({ isTarget }) => isTarget)?.name },
    unordered: holdings.filter(({ role }) => role === 'slots').map(({ name }) => name),
    scopeForm: random.byWeight(SCOPE_FORMS),
    mode: random.pick(['native', 'native', 'native', 'cpu', 'async']),
    pipeline: !hasTarget && random.chance(0.2),
  };
  const tree = lines([fixed`function kernel(${commas(wiring.parameters)}) {\n${all}\n}`, ...functions]);
  return { tree, calls, settings, dynamicOutput, dynamicArguments: random.chance(0.25) };
}

module.exports = { generateOrdinary };
