// Generates the statements that call the methods of arrays, and those that push to and pop from a local list.
'use strict';
const { LONGEST_ROW, SHORT_TRIPS } = require('./loops.js');
const { counted } = require('./random.js');
const { commas, fixed, joined, lines, statement } = require('./tree.js');
const { SHAPES, VIEWS } = require('./types.js');

const isScalar = type => !SHAPES[type];

// A number may be a read outside an array, which is 0 to the oracle and `undefined` to `??` and `sort`. So it is tested
// with `||`, and converted before it is sorted.
const isNumeric = type => type === 'whole' || type === 'number';
const orElse = type => (isNumeric(type) ? '||' : '??');

// Returns a local array as {text, type, item, length, typed}.
function localArray(s, test = () => true) {
  const list = s.find(({ type }) => SHAPES[type]?.length <= s.trips && test(SHAPES[type].item));
  return list && { text: list.name, type: list.type, ...SHAPES[list.type] };
}

// Returns a row that exists, since the oracle's missing rows hold zeros and Weft's hold nothing.
function inputRow(s) {
  const input = s.trips >= LONGEST_ROW && s.find(({ type, element }) => element && VIEWS.includes(type));
  if (!input) return undefined;
  let text = input.name;
  for (let axis = VIEWS.indexOf(input.type), first = input.name; axis > 0; axis--, first += '[0]') {
    text = fixed`${text}[(${s.leaf('whole')} >>> 0) % ${first}.length]`;
  }
  return { text, item: input.isWhole ? 'whole' : 'number', length: LONGEST_ROW };
}

const anyArray = (s, test) => (s.random.chance(0.6) && localArray(s, test)) || inputRow(s);

// Returns an arrow function with parameters of the `types`. `makeBody` is given its scope and their names.
function arrow(s, { length }, types, makeBody) {
  const body = s.with({ exits: [], result: null, nesting: s.nesting - 1, depth: 2, trips: s.trips / length });
  const names = types.map(type => body.declare('p', type));
  return fixed`(${commas(names)}) => ${makeBody(body, names)}`;
}

const callback = (s, array, result) => arrow(s, array, [array.item, 'whole'], body => body.make(result));

const declare = (s, type, value) => statement`let ${s.declare('v', type, true)} = ${value};`;

function search(s) {
  const array = anyArray(s);
  if (!array) return undefined;
  const { text, item } = array;
  const start = () => (s.random.chance(0.3) ? fixed`, ${s.make('number')} * 1` : '');
  const sought = () => (isNumeric(item) ? fixed`+${s.make(item)}` : s.make(item));
  const tested = names => fixed`${text}.${s.random.pick(names)}(${callback(s, array, 'boolean')})`;
  return s.random.pick([
    () => declare(s, 'boolean', tested(['some', 'every'])),
    () => declare(s, 'whole', tested(['findIndex', 'findLastIndex'])),
    () => declare(s, item, fixed`${tested(['find', 'findLast'])} ${orElse(item)} ${s.make(item)}`),
    () => declare(s, item, fixed`${text}.at(${s.make('number')}) ${orElse(item)} ${s.make(item)}`),
    () => declare(s, 'whole', fixed`${text}.indexOf(${sought()}${start()})`),
    () => declare(s, 'boolean', fixed`${text}.includes(${sought()}${start()})`),
  ])();
}

function reduce(s, array = anyArray(s)) {
  if (!array) return undefined;
  const type = s.random.pick(['whole', 'number']);
  const step = arrow(s, array, [type, array.item, 'whole'], (body, [total, item]) =>
    fixed`(${isScalar(array.item) ? `(+${item} || 0)` : '1'} - ${total} + ${body.make(type)})`);
  return declare(s, 'number', fixed`${array.text}.reduce(${step}, ${s.make(type)})`);
}

function forEach(s, block) {
  const array = anyArray(s);
  const visit = array && arrow(s, array, [array.item, 'whole'], body => fixed`{\n${block(body)}\n}`);
  return array && statement`${array.text}.forEach(${visit});`;
}

// An order must be consistent and have no effects, or the result would depend on the algorithm.
function order(s) {
  const key = s.random.pick([name => `(+${name} || 0)`, name => `(${name} & 3)`, name => `(-${name} || 0)`]);
  return `(left, right) => ${key('left')} - ${key('right')}`;
}

function reorder(s) {
  const array = localArray(s, isScalar);
  if (!array) return undefined;
  const sorting = array.typed && s.random.chance(0.5) ? '' : order(s);
  const call = s.random.pick([`sort(${sorting})`, `toSorted(${sorting})`, 'reverse()', 'toReversed()']);
  const converted = isNumeric(array.item) ? `${array.text}.forEach((e, i, all) => all[i] = +e);` : '';
  return statement`${converted}\n${declare(s, array.type, `${array.text}.${call}`)}`;
}

function mapOrFrom(s) {
  const array = localArray(s);
  if (!array) return undefined;
  const { text, type, item, length, typed = 'Array' } = array;
  if (s.random.chance(0.5)) return declare(s, type, fixed`${text}.map(${callback(s, array, item)})`);
  if (s.random.chance(0.5)) return declare(s, type, fixed`${typed}.from(${text}, ${callback(s, array, item)})`);
  const make = callback(s, { length, item: 'loose' }, item);
  return declare(s, type, fixed`${typed}.from({length: ${length}}, ${make})`);
}

// The filter keeps few elements, so that the list stays within a GPU's limit.
function chain(s) {
  const array = anyArray(s, isScalar);
  if (!array) return undefined;
  const keep = arrow(s, array, [array.item, 'whole'], (body, [, index]) =>
    fixed`${index} < 12 && ${body.make('boolean')}`);
  const links = s.random.several(0, 2, () => s.random.pick([
    () => fixed`.map(${callback(s, array, array.item)})`,
    () => `${isNumeric(array.item) ? '.map(e => +e)' : ''}.sort(${order(s)})`,
    () => '.reverse()',
  ])());
  return reduce(s, { ...array, text: fixed`${array.text}.filter(${keep})${joined(links, '')}` });
}

function growingList(s) {
  if (s.trips < SHORT_TRIPS) return undefined;
  const item = s.random.pick(s.kernel.types.filter(type => !VIEWS.includes(type) && !(SHAPES[type]?.length > 4)));
  const name = s.newName('list');
  const items = (scope, least) => commas(s.random.several(least, 2, () => scope.make(item)));
  const start = statement`const ${name} = [${items(s, 0)}];`;
  const first = declare(s, item, s.make(item));
  const taken = s.variables.at(-1).name;
  const body = s.with({ depth: 2, trips: s.trips / SHORT_TRIPS });
  const counter = body.declare('i', 'whole');
  const change = () => s.random.pick([
    () => fixed`${name}.push(${items(body, 1)})`,
    () => fixed`${taken} = ${name}.${s.random.pick(['pop', 'pop', 'shift'])}() ${orElse(item)} ${taken}`,
    () => fixed`${taken} = ${name}[${body.make('whole')} & 3] ${orElse(item)} ${taken}`,
    () => `${name}.length >>= 1`,
  ])();
  const changes = lines([
    fixed`if (${body.make('boolean')} || this.thread.x === ${counter}) ${name}.push(${items(body, 1)});`,
    ...s.random.several(1, 3, () => statement`if (${body.make('boolean')}) ${change()};`),
  ]);
  const loop = `for (let ${counter} = 0; ${counter} < ${s.random.between(2, 4)} + this.thread.x % 4; ${counter}++)`;
  return statement`${start}\n${first}\n${loop} {\n${changes}\n}\n${reduce(s, { text: name, item, length: s.trips })}`;
}

const METHODS = counted({
  'search of an array': [3, search],
  'reduce of an array': [2, s => reduce(s)],
  forEach: [2, forEach],
  'sort or reverse': [3, reorder],
  'map or from': [3, mapOrFrom],
  'chain from a filter': [2, chain],
  'push and pop': [0.3, growingList],
});

// `block` makes the statements of a callback.
const methodCall = (s, block) => s.random.byWeight(METHODS, s, block);

module.exports = { methodCall };
