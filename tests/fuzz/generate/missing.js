// Generates kernels that meet missing elements, rows and records, and test for them as a program in JavaScript has to.
//
// A `maybe` is any scalar, or what a read outside an array gives, so it is tested before it is used as a number. A
// place is {node, schema, mayLack}: an expression for some part of the data of irregular-data.js. Where Weft forgives
// what JavaScript does not, a comment holds what the oracle is to add.
'use strict';
const { drawArraySchema, drawData, drawRecordsSchema, drawSmall } = require('./irregular-data.js');
const { drawGrid } = require('./inputs.js');
const { spell } = require('./numbers.js');
const { counted } = require('./random.js');
const { Scope } = require('./scope.js');
const { code, commas, fixed, lines, statement } = require('./tree.js');

const REDUCTIONS = ['sum', 'min', 'max', 'argmin', 'argmax'];

// ---- Places ----

const holds = (schema, test) => test(schema) || partsOf(schema).some(([, part]) => holds(part, test));
const partsOf = ({ item, fields }) => (item ? [[null, item]] : Object.entries(fields ?? {}));

const isScalar = schema => Boolean(schema.draw);
const isList = schema => Boolean(schema.item);
const isRecord = schema => Boolean(schema.fields);
const isObject = schema => !isScalar(schema);

const thread = s => `this.thread.${s.random.pick('xxyz'.slice(0, s.kernel.rank + 1))}`;

// Many of these lie outside.
const INDICES = [
  [5, s => `${thread(s)} % ${s.random.pick([2, 3, 4, 5, 7, 23])}${s.random.pick(['', '', '', ' - 1', ' + 1'])}`],
  [1, s => `${thread(s)}${s.random.pick(['', '', ' - 1', ' + 1'])}`],
  [2, s => fixed`${s.random.pick([0, 0, 1, 1, 2, 4, -1])}`],
  [5, s => s.nameOf('index')],
  [1, s => !s.isAtLeaf && fixed`${s.make('number')} | 0`],
];

const index = s => s.random.byWeight(INDICES, s);

// Each takes a step from a place that may be missing, given the step's text with and without its dot.
const GUARDED_STEPS = counted({
  'optional chain': [3, (node, step) => fixed`${node}?.${step}`],
  'step after &&': [1, (node, step, dot) => fixed`(${node} && ${node}${dot}${step})`],
  'step after a test': [1, (node, step, dot) => fixed`(${node} == null ? undefined : ${node}${dot}${step})`],
});

function stepFrom(s, { node, mayLack }, step, dot) {
  return mayLack ? s.random.choose(GUARDED_STEPS, node, step, dot) : fixed`${node}${dot}${step}`;
}

// Returns a place whose schema passes `test`, if there is one.
function findPlace(s, test) {
  const root = s.find(({ schema }) => schema && holds(schema, test));
  let place = root && { ...root, node: root.name };
  while (place) {
    const [key, schema] = s.random.pick(partsOf(place.schema).filter(([, part]) => holds(part, test))) ?? [];
    if (!schema || (test(place.schema) && s.random.chance(place.mayLack ? 0.5 : 0.2))) break;
    const node = key ? stepFrom(s, place, key, '.') : stepFrom(s, place, fixed`[${index(s)}]`, '');
    place = { node, schema, mayLack: place.mayLack || !key || schema.mayLack };
  }
  return place;
}

// A production that uses a place whose schema passes `test`.
const atPlace = (test, production) => s => {
  const place = findPlace(s, test);
  return place && production(s, place);
};

function declarePlace(s, schema, mayLack) {
  const variable = { name: s.newName('r'), type: isScalar(schema) ? 'maybe' : 'place', schema, mayLack };
  s.variables.push(variable);
  return variable.name;
}

const leadsToNumbers = schema => schema.isNumber || (isList(schema) && leadsToNumbers(schema.item));

// A production that uses a read from an array of numbers with no guard.
const forgiven = production => s => {
  const array = s.find(({ schema, mayLack }) => schema && isList(schema) && !mayLack && leadsToNumbers(schema));
  if (!array) return undefined;
  let read = fixed`${array.name}[${index(s)}]`;
  for (let { item } = array.schema; isList(item); { item } = item) read = fixed`${read}/*?.*/[${index(s)}]`;
  return production(s, fixed`(${read}/* ?? 0*/)`);
};

// ---- Expressions ----

// A read outside an array is 0 beside a number, so none of these is true of 0.
const VALUE_TESTS = ['=== true', '=== false', '=== 1', '== 1', '== true'];

const literal = s => spell(drawSmall(s.random));
const absence = s => s.random.pick(['undefined', 'undefined', 'null', 'null', 'void 0']);
const equality = s => s.random.pick(['===', '===', '!==', '==', '!=']);
const conditional = (s, type) => fixed`(${s.make('boolean')} ? ${s.make(type)} : ${s.make(type)})`;
const joining = operator => s => fixed`(${s.make('maybe')} ${operator} ${s.make('maybe')})`;
const scalarAtPlace = atPlace(isScalar, (s, { node }) => fixed`(${node})`);

const LEAVES = {
  maybe: [
    [8, scalarAtPlace],
    [3, s => s.nameOf('maybe')],
    [0.7, s => s.random.pick([literal(s), 'null', 'undefined', 'true', 'false'])],
  ],
  number: [[2, s => s.nameOf('number')], [2, literal], [1, thread], [4, s => fixed`(+(${s.leaf('maybe')} ?? -5))`]],
  boolean: [[1, s => `(${thread(s)} % 3 === 1)`], [2, s => fixed`(${s.leaf('maybe')} ${equality(s)} ${absence(s)})`]],
};

const BRANCHES = {
  maybe: [
    [8, scalarAtPlace],
    [1, conditional],
    [1, s => fixed`${s.make(s.random.pick(['number', 'boolean']))}`],
    ...counted({
      '?? of scalars': [2, joining('??')],
      '&& of scalars': [1, joining('&&')],
      '|| of scalars': [1, joining('||')],
      'length of a list': [2, atPlace(isList, (s, place) => fixed`(${stepFrom(s, place, 'length', '.')})`)],
      'default of a parameter': [1, s => fixed`orDefault(${s.make('maybe')})`],
      'read outside a local array': [1, s =>
        fixed`[${commas(s.random.several(2, 6, () => s.leaf('maybe')))}][${index(s)}]`],
    }),
  ],
  number: [
    [4, s => fixed`(+(${s.make('maybe')} ?? ${s.make('number')}))`],
    [1, s => fixed`(+(${s.make('maybe')} || 0))`],
    [2, s => fixed`(${s.make('number')} ${s.random.pick('+-')} ${s.make('number')})`],
    [1, conditional],
    ...counted({ 'read outside as a number': [2, forgiven((s, read) => fixed`(+${read})`)] }),
  ],
  boolean: [
    [1, s => fixed`(${s.make('boolean')} ${s.random.pick(['&&', '||'])} ${s.make('boolean')})`],
    [1, s => fixed`(${s.make('number')} < ${s.make('number')})`],
    ...counted({
      'scalar against undefined or null': [4, s => fixed`(${s.make('maybe')} ${equality(s)} ${absence(s)})`],
      'scalar against a boolean or a number': [2, s => fixed`(${s.make('maybe')} ${s.random.pick(VALUE_TESTS)})`],
      'two scalars compared': [1, s =>
        fixed`((${s.make('maybe')} ?? null) ${equality(s)} (${s.make('maybe')} ?? null))`],
      'truth of a scalar': [1, s => fixed`(!${s.make('maybe')})`],
      'row or record against undefined or null': [3, atPlace(isObject, (s, { node }) =>
        fixed`(${node} ${equality(s)} ${absence(s)})`)],
      'truth of a row or a record': [1, atPlace(isObject, (s, { node }) => fixed`(!${node})`)],
      'read outside beside a number': [1, forgiven((s, read) => fixed`(${read} === ${literal(s)})`)],
    }),
  ],
};

function expression(s, type) {
  return code(type)`${s.isAtLeaf ? s.random.byWeight(LEAVES[type], s) : s.random.choose(BRANCHES[type], s, type)}`;
}

// ---- Statements ----

const writable = (s, type) => s.find(variable => variable.type === type && variable.isWritable).name;
const inside = s => s.with({ nesting: s.nesting - 1 });

// Weft takes shapes from the paths that can run, so neither answer of this test is plain to it.
const liveTest = s => fixed`this.thread.x === 40 || this.thread.x !== 41 && ${s.make('boolean')}`;

const block = s => lines([...s.random.several(0, 1, () => anyStatement(s)), s.random.byWeight(ASSIGNMENTS, s)]);

function declaration(s, type = s.random.pick(['maybe', 'maybe', 'number'])) {
  const value = s.make(type);
  return statement`let ${s.declare('v', type, true)} = ${value};`;
}

// A production that gives the place a name, and has the statements of `production` run only if it is there.
const whenPresent = (test, production) => atPlace(test, (s, { node, schema, mayLack }) => {
  if (s.nesting <= 0) return undefined;
  const body = inside(s);
  const held = declarePlace(body, schema, false);
  const guard = mayLack ? `if (${held}${s.random.pick(['', ' != null'])}) ` : '';
  return statement`const ${held} = ${node};\n${guard}{\n${production(body, held, schema)}\n}`;
});

function overItems(s, list, { item }) {
  return fixed`for (const ${declarePlace(s, item, item.mayLack)} of ${list}) {\n${block(s)}\n}`;
}

function pastBothEnds(s, list) {
  const i = s.declare('i', 'index');
  return fixed`for (let ${i} = -1; ${i} <= ${list}.length; ${i}++) {\n${block(s)}\n}`;
}

function keptItem(s, list, { item }) {
  const loop = inside(s);
  const each = declarePlace(loop, item, item.mayLack);
  const test = liveTest(loop);
  const kept = declarePlace(s, item, true);
  const search = fixed`for (const ${each} of ${list}) if (${test}) ${kept} = ${each};`;
  return fixed`let ${kept}${s.random.pick(['', ' = null'])};\n${search}\n${block(s)}`;
}

const withDefault = s => `${s.declare('d', 'maybe')}${s.random.chance(0.8) ? ` = ${literal(s)}` : ''}`;

function listPattern(s, list) {
  return fixed`const [${commas(s.random.several(1, 4, () => withDefault(s)))}] = ${list};\n${block(s)}`;
}

function recordPattern(s, held, schema) {
  const keys = partsOf(schema).filter(([, field]) => isScalar(field)).map(([key]) => key);
  const parts = [...keys.map(key => `${key}: ${withDefault(s)}`), `none: ${s.declare('d', 'maybe')} = ${literal(s)}`];
  return fixed`const {${commas(parts)}} = ${held};\n${block(s)}`;
}

function switchOnKind(s) {
  if (s.nesting <= 0) return undefined;
  const cases = ['undefined', 'null', 'true', 'false', '1'].filter(() => s.random.chance(0.6))
    .map(value => code('optional')`case ${value}: {\n${block(inside(s))}\nbreak;\n}`);
  return statement`switch (${s.make('maybe')}) {\n${lines(cases)}\n}`;
}

// A total grows only by what it does not feed, so that it stays exact.
function accumulation(s) {
  const term = s.with({ variables: s.variables.filter(({ isWritable }) => !isWritable) }).make('number');
  return statement`${writable(s, 'number')} += ${term};`;
}

const ASSIGNMENTS = [
  [3, accumulation],
  [2, s => statement`${writable(s, 'maybe')} = ${s.make('maybe')};`],
  ...counted({
    'logical assignment': [1, s =>
      statement`${writable(s, 'maybe')} ${s.random.pick(['??', '??', '||', '&&'])}= ${s.make('maybe')};`],
  }),
];

const STATEMENTS = [
  ...ASSIGNMENTS,
  [3, declaration],
  [2, s => s.nesting > 0 && statement`if (${s.make(s.random.pick(['boolean', 'maybe']))}) {\n${block(inside(s))}\n}`],
  ...counted({
    'variable that may lack its row or record': [2, atPlace(isObject, (s, { node, schema, mayLack }) =>
      statement`const ${declarePlace(s, schema, mayLack)} = ${node};`)],
    'loop over the items of a list': [2, whenPresent(isList, overItems)],
    'loop past both ends of a list': [2, whenPresent(isList, pastBothEnds)],
    'row or record kept by a search': [2, whenPresent(schema => isList(schema) && isObject(schema.item), keptItem)],
    'defaults in an array pattern': [1, whenPresent(schema => isList(schema) && isScalar(schema.item), listPattern)],
    'defaults in an object pattern': [1, whenPresent(isRecord, recordPattern)],
    'switch on a missing value': [0.7, switchOnKind],
  }),
];

const anyStatement = s => s.random.choose(STATEMENTS, s);

// ---- Results ----

// Returns a number that differs for each value that a variable may have.
function observation({ name, type }) {
  if (type === 'number') return code('number')`${name}`;
  const kinds = `${name} === undefined ? -101 : ${name} === null ? -102 : ${name} === true ? -103`;
  return code('number')`(${kinds} : ${name} === false ? -104 : +${name})`;
}

// Returns at most `count` numbers that between them depend on every variable that can change.
function observations(s, count) {
  const seen = s.variables.filter(({ isWritable }) => isWritable).map(observation);
  const add = (sum, term) => code('number')`(${sum} + ${term})`;
  return seen.slice(0, count).map((_, i) => seen.filter((term, at) => at % count === i).reduce(add));
}

const isVector = schema => isList(schema) && schema.length && isScalar(schema.item);

// Returns a row of an argument as the result. Its indices are in range, so it cannot be read as a flat element.
function returnedRow(s) {
  const leadsToVector = schema => isVector(schema) || (isList(schema) && schema.length && leadsToVector(schema.item));
  const array = s.find(({ schema }) => schema?.lengths && leadsToVector(schema.item));
  if (!array) return undefined;
  let { name: row, schema } = array;
  for (; !isVector(schema); schema = schema.item) {
    row = fixed`${row}[Math.abs(${s.random.chance(0.5) ? thread(s) : s.make('number')} | 0) % ${row}.length]`;
  }
  return { end: fixed`return ${row};`, components: schema.length };
}

function rowOrDefault(s) {
  const place = findPlace(s, schema => isVector(schema) && !schema.isInRagged);
  const otherwise = place && commas(Array.from({ length: place.schema.length }, () => s.make('number')));
  return place && { end: fixed`return ${place.node} ?? [${otherwise}];`, components: place.schema.length };
}

function reduction(s) {
  const reduce = s.random.pick(REDUCTIONS);
  const components = reduce.startsWith('arg') ? 1 : s.random.pick([1, 1, 2]);
  const value = components === 1 ? observations(s, 1)[0] : fixed`[${commas(observations(s, components))}]`;
  const test = liveTest(s);
  const end = s.random.pick([
    fixed`if (${test}) return;\nreturn ${value};`,
    fixed`if (${test}) return ${value};`,
    fixed`return ${test} ? ${value} : ${absence(s)};`,
    fixed`return ${test} ? ${components === 1 ? fixed`${s.make('maybe')} ?? null` : 'null'} : ${value};`,
  ]);
  const axis = s.random.chance(0.5) && { reduceAxis: s.random.pick('xyz'.slice(0, s.kernel.rank)) };
  return { end, components, settings: { reduce, ...axis } };
}

// Each gives the kernel's `end`, and perhaps its `settings` and the `components` of a cell.
const RESULTS = [
  [6, s => ({ end: fixed`return [${commas(observations(s, 4))}];` })],
  ...counted({
    'returned row': [1, returnedRow],
    'returned row or its default': [1, rowOrDefault],
    'reduction with cells that return nothing': [2, reduction],
  }),
];

function generateMissing(random) {
  const args = random.several(1, 3, i => ({ name: 'abc'[i], schema: drawArraySchema(random) }));
  const constants = random.several(0, 2, i =>
    ({ key: 'mn'[i], schema: (random.chance(0.75) ? drawRecordsSchema : drawArraySchema)(random) }));
  const output = drawGrid(random, random.pick([1, 1, 2, 2, 3]), random.chance(0.05));
  const s = new Scope({ random, expression, nameCount: 0, fuel: random.pick([15, 25, 40]), rank: output.length });
  Object.assign(s, { depth: 2, nesting: 2 });
  s.variables.push(...args, ...constants.map(({ key, schema }) => ({ name: `this.constants.${key}`, schema })));

  const statements = ['maybe', 'number'].map(type => declaration(s, type));
  while (s.kernel.fuel > 0) statements.push(anyStatement(s));
  s.kernel.fuel = 5;
  const { end, ...result } = random.byWeight(RESULTS, s);
  const body = lines([statement`const orDefault = (value = 11) => value;`, ...statements, end]);
  const calls = random.several(1, random.pick([1, 1, 3]), () => ({
    output,
    args: args.map(({ schema }) => drawData(random, schema)),
    constants: Object.fromEntries(constants.map(({ key, schema }) => [key, drawData(random, schema)])),
  }));
  const tree = fixed`function kernel(${commas(args.map(argument => argument.name))}) {\n${body}\n}`;
  return { tree, calls, ...result, isDouble: random.chance(0.25), dynamicArguments: random.chance(0.25) };
}

module.exports = { generateMissing };
