// Generates programs to differentiate. They stay within the domain of each function, and lean on the ways of indexing
// that the gradient turns into gathers.
'use strict';

const { Random } = require('../fuzz/generate/random.js');

const PARAMETERS = ['a', 'b', 'c', 's', 'p', 'list', 'order', 'k'];
const AXES = ['x', 'y', 'z'];

// Each takes any number, and gives one that is not much larger.
const UNARY = [
  'Math.sin(#)', 'Math.cos(#)', 'Math.tanh(#)', 'Math.atan(#)', 'Math.asinh(#)', 'Math.abs(#)', '(-(#))',
  'Math.exp(Math.sin(#))', 'Math.expm1(Math.cos(#))', 'Math.log(1 + (#) ** 2)', 'Math.log2(2 + Math.sin(#))',
  'Math.log10(2 + Math.cos(#))', 'Math.log1p(Math.abs(#))', 'Math.sqrt(1 + (#) ** 2)', 'Math.cbrt(2 + Math.sin(#))',
  'Math.tan(Math.sin(#))', 'Math.sinh(Math.sin(#))', 'Math.cosh(Math.sin(#))', 'Math.asin(Math.sin(#) / 2)',
  'Math.acos(Math.cos(#) / 2)', 'Math.atanh(Math.sin(#) / 2)', 'Math.acosh(3 + Math.sin(#))', 'Math.max(#, 0)',
  '(Math.sin(#) ** 3)', '(Math.abs(#) + 0.5) ** 1.5', 'Math.floor(# + 0.123)', 'Math.sign(#)', '((# + 0.321) % 0.7)',
  'root(#)', 'softly(#)', 'Math.min(Math.max(#, -0.5), 0.5)',
];
const BINARY = [
  '(# + #)', '(# - #)', '(# * #)', '(# * #)', '(# * # + #)', '(# / (2 + Math.sin(#)))', 'Math.min(#, #)',
  'Math.max(#, #)',
  'Math.hypot(#, # + 0.123)', 'Math.atan2(#, 2 + Math.cos(#))', 'Math.pow(2 + Math.sin(#), Math.cos(#))',
  '((# + 0.321) % (2 + Math.sin(#)))', 'mix(#, #).sum',
];
const HELPERS = {
  root: 'function root(v) { return v > 0.001 ? Math.sqrt(v) : 0; }',
  softly: 'function softly(v) { if (v < 0.01) return v / 4; if (v > 2) return 1; return Math.log(v); }',
  mix: 'function mix(u, v) { return { sum: u * 0.25 + Math.sin(v), other: u * v }; }',
};

class KernelWriter {
  #random;
  #ranks;
  #counters;
  #variables = [];
  #locals = [];
  #count = 0;
  #loopDepth = 0;
  #leave;

  // `leave` gives the statement that ends a cell.
  constructor(random, ranks, rank, leave) {
    this.#random = random;
    this.#ranks = ranks;
    this.#counters = AXES.slice(0, rank);
    this.#leave = () => leave(this);
  }

  index() {
    const random = this.#random;
    const counter = () => (random.chance(0.5) ? this.#counters.at(-1) : random.pick(this.#counters));
    const small = () => random.between(1, 4);
    const shifted = () => `${counter()} ${random.pick('+-')} ${random.chance(0.5) ? small() : counter()}`;
    return random.choose([
      [8, counter], [3, shifted], [1, () => `${random.between(0, 3)}`], [1, () => `${counter()} + k`],
      [1, () => `${small()} * ${counter()} + ${counter()}`], [0.5, () => `k * ${counter()} + ${counter()}`],
      [0.5, () => `${random.between(3, 9)} - ${counter()}`], [0.5, () => `Math.floor((${shifted()}) / ${small()})`],
      [0.5, () => `(${shifted()}) % ${small() + 1}`], [0.5, () => `(${counter()} + 6 - ${small()}) % 6`],
      [1, () => `Math.min(Math.max(${shifted()}, 0), ${random.between(3, 8)})`], [0.3, () => `Math.abs(${shifted()})`],
      [0.3, () => `${counter()} >> 1`], [0.3, () => `${counter()} & 3`], [0.3, () => `${counter()} * ${counter()}`],
      [0.3, () => `${counter()} < ${small()} ? ${counter()} : ${shifted()}`], [1, () => `order[${counter()}]`],
      [0.3, () => `Math.floor(Math.abs(${this.#read()}) * 3.3)`], [0.2, () => `${counter()} / 2`],
    ]);
  }

  value(depth = this.#random.between(0, 3)) {
    const random = this.#random;
    const fill = pattern => pattern.replaceAll('#', () => this.value(depth - 1));
    if (depth > 0) {
      return random.choose([
        [2, () => `(${fill(random.pick(UNARY))})`], [3, () => fill(random.pick(BINARY))],
        [2, () => fill(random.pick(['(# * #)', '(# + #)']))], [0.7, () => `(${this.#test()} ? ${fill('# : #')})`],
      ]);
    }
    return random.choose([
      [8, () => this.#read()], [4, () => random.pick(this.#variables)], [1, () => 's'], [0.5, () => 'p.gain'],
      [0.5, () => `p.table[${this.index()}]`], [0.5, () => `(list[Math.abs(Math.floor(${this.index()})) % 3].u)`],
      [0.3, () => 'list[1].v[1]'], [0.5, () => `${random.between(1, 19) / 10}`],
      [0.3, () => `(${random.pick(this.#counters)} / 7)`],
      [2, () => this.#locals.length > 0 && this.#element()],
    ]);
  }

  body() {
    const lines = [...this.#random.several(1, 2, () => this.#declare()), ...this.#statements(2)];
    return [...lines, this.#leave()].join('\n');
  }

  // Returns a value in which each variable has a part.
  total() {
    return [this.value(), ...this.#variables].join(' + ');
  }

  #read() {
    const name = this.#random.pick(['a', 'a', 'b', 'c']);
    const isOwn = this.#random.chance(0.2);
    const indices =
      Array.from({ length: this.#ranks[name] }, (_, axis) => (isOwn && this.#counters[axis]) || this.index());
    return name + indices.reverse().map(index => `[${index}]`).join('');
  }

  #element() {
    const local = this.#random.pick(this.#locals);
    if (this.#random.chance(0.4)) return `${local}[${this.#random.between(0, 3)}]`;
    return `${local}[Math.abs(Math.floor(${this.index()})) % 4]`;
  }

  #test() {
    const random = this.#random;
    const left = random.chance(0.4) ? `${random.pick(this.#counters)}` : this.value(random.between(0, 1));
    const right = left.length < 3 ? random.between(0, 5) + 0.456 : random.between(-5, 5) / 9 + 0.0123;
    return `${left} ${random.pick('<>')} ${right}`;
  }

  #declare() {
    const line = `let v${this.#count} = ${this.#random.chance(0.3) ? 0 : this.value()};`;
    this.#variables.push(`v${this.#count++}`);
    return line;
  }

  #block(depth, counter) {
    const [variables, locals, counters] = [this.#variables, this.#locals, this.#counters];
    [this.#variables, this.#locals, this.#counters] =
      [[...variables], [...locals], [...counters, ...counter ? [counter] : []]];
    this.#loopDepth += Number(Boolean(counter));
    const lines = [...this.#statements(depth - 1), `${this.#random.pick(variables)} += ${this.value()};`];
    this.#loopDepth -= Number(Boolean(counter));
    [this.#variables, this.#locals, this.#counters] = [variables, locals, counters];
    return `{\n${lines.join('\n')}\n}`;
  }

  #loop(depth) {
    const random = this.#random;
    const i = `i${this.#count++}`, end = random.between(1, this.#loopDepth || random.chance(0.7) ? 6 : 45);
    const header = random.byWeight([
      [5, () => `let ${i} = 0; ${i} < ${end}; ${i}++`], [2, () => `let ${i} = -1; ${i} <= 1; ${i}++`],
      [1, () => `let ${i} = 0; ${i} < k; ${i}++`], [1, () => `let ${i} = 0; ${i} < p.table.length; ${i} += 2`],
      [1, () => `let ${i} = ${end}; ${i} >= 0; ${i}--`], [1, () => `let ${i} = 0; ${i} <= x % 5; ${i}++`],
      [1, () => `let ${i} = 0; ${i} < y + 2; ${i}++`], [1, () => `let ${i} = order[x % 8]; ${i} < 6; ${i}++`],
      [1, () => `let ${i} = 0; ${i} < ${3 * end} && Math.abs(${random.pick(this.#variables)}) < 2.345; ${i}++`],
      [0.5, () => `let ${i} = 1; ${i} < 9; ${i} *= 2`],
    ]);
    return `for (${header}) ${this.#block(depth, i)}`;
  }

  #statements(depth) {
    const random = this.#random;
    const variable = () => random.pick(this.#variables);
    const declareLocal = () => {
      const line = `const t${this.#count} = [${random.several(4, 4, () => this.value(0)).join(', ')}];`;
      this.#locals.push(`t${this.#count++}`);
      return line;
    };
    const local = () => random.pick(this.#locals);
    return random.several(depth === 2 ? 1 : 0, 2, () => random.choose([
      [2, () => this.#declare()], [2, () => `${variable()} += ${this.value()};`],
      [2, () => `${variable()} = Math.sin(${this.value()} + ${variable()});`],
      [0.5, () => `${variable()} *= Math.cos(${this.value(1)});`], [1, declareLocal],
      [0.7, (own = variable()) => `${own} = Math.max(${own}, ${this.value(1)});`],
      [3, () => this.#locals.length > 0 && `${this.#element()} ${random.pick(['=', '+='])} Math.sin(${this.value()});`],
      [0.5, () => this.#locals.length > 0 &&
        `${variable()} += ${local()}.map(e => Math.sin(e)).reduce((u, e) => u * e + e, 0);`],
      [0.3, () => this.#locals.length > 0 && `${local()}.${random.pick(['reverse()', 'sort((u, e) => u - e)'])};`],
      [5, () => depth > 0 && this.#loop(depth)],
      [1.5, () => depth > 0 &&
        `if (${this.#test()}) ${this.#block(depth)}${random.chance(0.5) ? ` else ${this.#block(depth)}` : ''}`],
      [1.5, () => this.#loopDepth > 0 && `if (${this.#test()}) ${random.pick(['break', 'continue'])};`],
      [0.5, () => `if (${this.#test()}) { ${this.#leave()} }`],
    ]));
  }
}

function sizesOf(random, rank) {
  const most = random.chance(0.85) ? [12, 7, 5][rank - 1] : [3000, 70, 18][rank - 1];
  // A kernel reads an array that is 1 wide in gpu.js's loose way.
  return Array.from({ length: rank }, (_, axis) => random.between(axis === 0 && rank > 1 ? 2 : 1, most));
}

function dataOf(random, [width, ...outer]) {
  if (outer.length === 0) return Float64Array.from({ length: width }, () => 2 * random.fraction() - 1);
  return Array.from({ length: outer.at(-1) }, () => dataOf(random, [width, ...outer.slice(0, -1)]));
}

function formOf(random, output, isLast) {
  const operator = random.pick(['sum', 'sum', 'sum', 'min', 'max']);
  return random.byWeight([
    [5, () => ({})], [2, () => isLast && { reduce: operator }],
    [1, () => isLast && { components: random.between(2, 5) }],
    [1, () => output.length > 1 && { reduce: operator, reduceAxis: random.pick(AXES.slice(0, output.length)) }],
    [1, () => ({ scatter: { size: random.between(1, 8), op: isLast ? operator : 'sum' } })],
  ]);
}

function kernelOf(random, ranks, output, isLast) {
  const { components, ...form } = formOf(random, output, isLast);
  const leave = writer => {
    if (form.scatter) return `this.scatter(Math.floor(${writer.index()}), ${writer.total()}); return;`;
    if (!components) return `return ${writer.total()};`;
    return `return [${random.several(components, components, () => writer.total()).join(', ')}];`;
  };
  const body = new KernelWriter(random, ranks, output.length, leave).body();
  const helpers = Object.entries(HELPERS).filter(([name]) => body.includes(`${name}(`)).map(([, text]) => `${text}\n`);
  const source =
    `function (${PARAMETERS.join(', ')}) {\nconst { x, y, z } = this.thread;\n${helpers.join('')}${body}\n}`;
  const rank = form.scatter ? 1 : output.length - Number(Boolean(form.reduceAxis));
  return { source, settings: { output, ...form }, rank };
}

// A program is a list of steps. Each takes the program's arguments, but for `a`, which is the result of the one before.
// A step is a kernel, or the name of a primitive.
function generate(seed) {
  const random = new Random(`gradient ${seed}`);
  const output = sizesOf(random, random.pick([1, 1, 2, 2, 3]));
  const arrays = random.several(3, 3, () => (random.chance(0.5) ? output : sizesOf(random, random.between(1, 3))));
  const ranks = { a: arrays[0].length, b: arrays[1].length, c: arrays[2].length };
  const count = random.chance(0.8) ? 1 : random.between(2, 3);
  const steps = [];
  for (let index = 0; index < count; index++) {
    if (index > 0 && ranks.a === 1 && random.chance(0.4)) steps.push(random.pick(['scan', 'sort']));
    steps.push(kernelOf(random, ranks, index === 0 ? output : sizesOf(random, output.length), index === count - 1));
    ranks.a = steps.at(-1).rank;
  }
  const number = () => 2 * random.fraction() - 1;
  const values = [
    ...arrays.map(sizes => dataOf(random, sizes)),
    number(), { gain: number(), table: dataOf(random, [random.between(1, 9)]) },
    random.several(3, 3, () => ({ u: number(), v: [number(), number()] })),
    Int32Array.from({ length: 8 }, () => random.between(0, 7)), random.between(1, 4),
  ];
  const wrt = [0, 1, 2, 3, 4, 5].filter(() => random.chance(0.6));
  return { steps, values, wrt: wrt.length > 0 ? wrt : [0], random };
}

module.exports = { generate };
