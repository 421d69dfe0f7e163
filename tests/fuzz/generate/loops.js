// Generates the heads of loops. Each ends within the scope's allowance of trips, or is long and has none inside it.
//
// A production takes the scope around the loop and that of its body, and gives {before, head, tail, first, last,
// trips}: the statement ahead of the loop, the text on either side of its braces, and the statements at the ends of its
// body.
'use strict';
const { EDGES, spell } = require('./numbers.js');
const { counted } = require('./random.js');
const { fixed } = require('./tree.js');
const { SHAPES } = require('./types.js');

const SHORT_TRIPS = 8;
const LONGEST_ROW = 300;

// Only an outermost loop on a small grid has this many trips to spend.
const LONG_LOOP_ALLOWANCE = 512;

// These trip counts are at most SHORT_TRIPS - 1, but may be negative, fractional or NaN.
const COUNTS = [
  [4, s => fixed`${s.random.between(0, 7)}`],
  [2, s => fixed`(this.thread.${s.random.pick('xxy')} % ${s.random.between(2, 8)})`],
  [2, s => fixed`(${s.make('whole')} & ${s.random.pick([3, 7])})`],
  [1, s => fixed`(${s.make('whole')} % 8)`],
  [2, s => fixed`Math.min(${s.leaf('whole')}, 7)`],
  [1, s => !s.kernel.isWhole && fixed`Math.min(${s.make('number')}, 6.5)`],
];

const count = s => s.random.choose(COUNTS, s);

// Past 2^53 a counter stops advancing.
const COUNTER_EDGES = EDGES.filter(edge => edge < 2 ** 53);

// These are the values at which a counter starts.
const STARTS = [
  [8, () => '0'],
  [2, s => spell(s.random.between(-3, 3))],
  [2, s => `this.thread.${s.random.pick('xxy')}`],
  [1, s => spell(s.random.pick(COUNTER_EDGES) * s.random.pick([1, -1]) + s.random.between(-4, 4))],
];

function stepOf(s, name, sign) {
  const stride = s.random.between(1, 3);
  return s.random.pick([`${name}${sign}${sign}`, `${sign}${sign}${name}`, `${name}${sign}${sign}`,
    `${name} ${sign}= ${stride}`, `${name} = ${name} ${sign} ${stride}`, `${name} ${sign}= 1 + (this.thread.x & 1)`]);
}

// Returns the parts of a loop that counts up or down from one of STARTS.
function counting(s, body) {
  const start = s.random.choose(STARTS, s);
  const isUp = s.random.chance(0.7);
  const sign = isUp ? '+' : '-';
  // A fraction would have the bound compared in float32, where a large counter takes millions of trips to pass it.
  const bound = start === '0' && isUp ? count(s) : fixed`${start} ${sign} Math.floor(${count(s)})`;
  const name = body.declare('i', 'whole');
  const [towards, away] = isUp ? '<>' : '><';
  const equal = s.random.pick(['', '', '=']);
  const test = s.random.chance(0.8)
    ? fixed`${name} ${towards}${equal} ${bound}`
    : fixed`${bound} ${away}${equal} ${name}`;
  return { name, start: `let ${name} = ${start};`, test, step: stepOf(s, name, sign) };
}

// The counter of a loop that is not a `for` can still be read after it.
function countingOutside(s, body) {
  const parts = counting(s, body);
  s.variables.push({ name: parts.name, type: 'whole' });
  return parts;
}

function forLoop(s, body) {
  const { start, test, step } = counting(s, body);
  const also = s.random.chance(0.15) ? fixed` && ${body.make('boolean')}` : '';
  return { head: fixed`for (${start} ${test}${also}; ${step})` };
}

function forWithOuterCounter(s, body) {
  const { start, test, step } = countingOutside(s, body);
  return { before: start, head: fixed`for (; ${test}; ${step})` };
}

function whileLoop(s, body) {
  const { start, test, step } = countingOutside(s, body);
  return { before: start, head: fixed`while (${test})`, [s.random.pick(['first', 'last'])]: `${step};` };
}

function doLoop(s, body) {
  const { start, test, step } = countingOutside(s, body);
  return { before: start, head: 'do', [s.random.pick(['first', 'last'])]: `${step};`, tail: fixed` while (${test});` };
}

// Cells leave after different trips, each with a value that it made before the counter's last step.
function keepingLast(s, body) {
  const [start, bound] = [`this.thread.x % ${s.random.between(2, 5)}`, s.random.between(2, 7)];
  const name = body.declare('i', 'whole');
  const value = fixed`${name} ${s.random.pick('+-*')} ${body.make('number')}`;
  const kept = s.declare('v', 'number');
  return {
    before: `let ${name} = ${start}, ${kept} = 0;`,
    head: 'do',
    first: fixed`${kept} = ${value};\n${stepOf(s, name, '+')};`,
    tail: ` while (${name} < ${bound});`,
  };
}

function endlessLoop(s, body) {
  const { start, test, step } = countingOutside(s, body);
  const head = s.random.pick(['while (true)', 'for (;;)']);
  return { before: start, head, first: fixed`if (!(${test})) break;\n${step};` };
}

function countdown(s, body) {
  const start = count(s);
  const name = body.declare('i', 'whole');
  return { before: fixed`let ${name} = ${start};`, head: `while (${name}-- > 0)` };
}

function untilEqual(s, body) {
  const bound = s.random.pick([s.random.between(0, 7), '(this.thread.x & 7)']);
  const name = body.declare('i', 'whole');
  return { head: `for (let ${name} = 0; ${name} !== ${bound}; ${name}++)` };
}

function geometric(s, body) {
  const start = fixed`${s.make('whole')} & 127`;
  const i = body.declare('i', 'whole');
  const halving = s.random.pick([`${i} >>= 1`, `${i} = Math.floor(${i} / 2)`, `${i} &= ${i} - 1`]);
  if (s.random.chance(0.5)) return { head: fixed`for (let ${i} = ${start}; ${i} > 0; ${halving})` };
  return { head: fixed`for (let ${i} = 1; ${i} < (${start}); ${i} *= 2)` };
}

function fractional(s, body) {
  if (s.kernel.isWhole) return undefined;
  const bound = count(s);
  const name = body.declare('t', 'number');
  const [start, step] = [s.random.pick([0, 0.5, -0.25]), s.random.pick([1, 1.1, 0.75])];
  return { head: fixed`for (let ${name} = ${start}; ${name} < ${bound}; ${name} += ${step})` };
}

function converging(s, body) {
  const [left, right] = [body.newName('i'), body.newName('i')];
  const head = fixed`for (let ${left} = 0, ${right} = ${count(s)}; ${left} < ${right}; ${left}++, ${right}--)`;
  body.variables.push({ name: left, type: 'whole' }, { name: right, type: 'whole' });
  return { head };
}

function overList(s, body) {
  const list = s.find(({ type }) => SHAPES[type]?.length <= s.trips);
  if (!list) return undefined;
  const { length, item } = SHAPES[list.type];
  if (s.random.chance(0.3)) return { head: `for (const ${body.declare('e', item)} of ${list.name})`, trips: length };
  const name = body.newName('i');
  body.variables.push(list, { name, type: 'whole', below: length });
  return { head: `for (let ${name} = 0; ${name} < ${list.name}.length; ${name}++)`, trips: length };
}

function overRow(s, body) {
  const row = s.trips >= LONGEST_ROW && s.nameOf('row');
  if (!row) return undefined;
  if (s.random.chance(0.3)) return { head: `for (const ${body.declare('e', 'number')} of ${row})`, trips: LONGEST_ROW };
  const name = body.declare('i', 'whole');
  return { head: `for (let ${name} = 0; ${name} < ${row}.length; ${name}++)`, trips: LONGEST_ROW };
}

// Each gives the statement before, the test and the step of a loop that is not counted, and has about `trips` of them.
const UNCOUNTED = [
  (i, trips) => [`let ${i} = this.thread.x & 3;`, `${i} * ${i} < ${trips} * ${trips}`, `${i}++`],
  (i, trips) => [`let ${i} = ${trips} + (this.thread.x & 7);`, `${i} > 0`, `${i} = Math.max(${i} - 1, 0)`],
  (i, trips) => [`let ${i} = 0;`, `${i} < 2 * ${trips}`, `${i} += 1 + ${i} % 3`],
  (i, trips) => [`let ${i} = this.thread.y & 1;`, `${i} !== ${trips}`, `${i} = (${i} + 1) & 4095`],
];

// Returns the parts of a long loop. It is long only near the origin, since the grid may yet be made large.
function long(s, body) {
  if (s.trips < LONG_LOOP_ALLOWANCE) return undefined;
  const name = body.declare('i', 'whole');
  s.variables.push({ name, type: 'whole' });
  const trips = `(this.thread.x + 5 * (this.thread.y + this.thread.z) < 20 ? ${s.random.between(1001, 4000)} : 5)`;
  const [before, test, step] = s.random.pick(UNCOUNTED)(name, trips);
  const heads = [
    { head: `for (; ${test}; ${step})` },
    { head: `while (${test})`, first: `${step};` },
    { head: 'for (;;)', first: `if (!(${test})) break;\n${step};` },
  ];
  return { before, ...s.random.pick(heads), trips: s.trips };
}

const LOOPS = [
  ...counted({ 'long loop': [1.5, long] }),
  [10, forLoop],
  [1, forWithOuterCounter],
  [2, whileLoop],
  [1, doLoop],
  [1.5, keepingLast],
  [1, endlessLoop],
  [0.7, countdown],
  [0.7, untilEqual],
  [1, geometric],
  [1, fractional],
  [0.7, converging],
  [4, overList],
  [2, overRow],
];

// Declares the loop's variables in `body`, and takes its trips from that scope's allowance.
function loopHead(s, body) {
  const { trips = SHORT_TRIPS, ...parts } = s.random.choose(LOOPS, s, body);
  body.trips = s.trips / trips;
  return parts;
}

module.exports = { LONGEST_ROW, SHORT_TRIPS, loopHead };
