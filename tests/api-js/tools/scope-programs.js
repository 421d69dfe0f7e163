// Lists programs that use `scope`, in the form of those in programs.js.
'use strict';

const ANY = /./;
const NOT_MINIFIED = /^(?!.*minified)/;
// These builds minify the bundle as a whole, or not at all.
const NOT_MINIFIED_APART = /^esbuild|^(?!.*minified)/;

// The values are computed, so that no tool can put them in the place of their names.
const LIBRARY = `export const GRAVITY = parseFloat('10'), DRAG = parseFloat('3'), table = Array.from([1, 2, 4]);
export function force(mass) { let sum = 0; for (let i = 0; i < mass; i++) sum += GRAVITY; return sum - DRAG; }
export function square(x) { let sum = 0; for (let i = 0; i < x; i++) sum += x; return sum; }`;

const main = (imports, expression, scope) => `${imports}
export function run(gpu) {
  let time = parseFloat('1');
  const kernel = gpu.createKernel(function (v) { return ${expression}; }, { output: [1], scope: ${scope} });
  const first = kernel(2)[0];
  time++;
  return kernel(2)[0] * 1000 + first;
}`;
const importing = names => `import { ${names} } from './a';`;
const NAMESAKES = { a: `export const K = parseFloat('3');`, b: `export const K = parseFloat('5');` };
const LETTERS = `const e = parseFloat('1'), t = parseFloat('2'), n = parseFloat('4'), r = parseFloat('8'),
  o = parseFloat('16');`;
const BOTH = `import { K as L } from './b'; import { K } from './a';`;

const SCOPE_PROGRAMS = {
  'local and imported values, and a function with no outer names': {
    a: LIBRARY,
    main: main(importing('GRAVITY, table, square'), 'GRAVITY * table[v] + square(v) + time',
      '() => ({ GRAVITY, table, square, time })'),
    gives: 46045,
    survives: ANY,
  },
  'a scope with a body, and a key that is not the name': {
    a: LIBRARY,
    main: main(importing('GRAVITY as G'), 'G + time', 'function () { return { time, pull: G }; }'),
    gives: 12011,
    survives: ANY,
  },
  'a whole module': {
    a: LIBRARY,
    main: main(`import * as all from './a';`, 'all.square(v) + all.table[v] + time', '() => ({ all, time })'),
    gives: 10009,
    survives: /^(?!esbuild)/,
  },
  'an imported function that uses the scope': {
    a: LIBRARY,
    main: main(importing('GRAVITY, DRAG, force'), 'force(v) + time', '() => ({ time, DRAG, GRAVITY, force })'),
    gives: 19018,
    survives: NOT_MINIFIED_APART,
  },
  'a function that uses a third module': {
    a: LIBRARY,
    b: `${importing('GRAVITY, square')} export function weight(x) { return square(x) * GRAVITY + square(GRAVITY); }`,
    main: main(`import { weight } from './b'; ${importing('GRAVITY, square')}`, 'weight(v) + time',
      '() => ({ time, GRAVITY, square, weight })'),
    gives: 142141,
    survives: NOT_MINIFIED_APART,
  },
  'keys of one letter, which a minifier also gives to variables': {
    main: main(LETTERS, 'e + 3 * t + 5 * n + 7 * r + 9 * o', '() => ({ o, r, n, t, e })'),
    gives: 227227,
    survives: ANY,
  },
  'keys of one letter, in an object': {
    main: main(LETTERS, 'e + 3 * t + 5 * n + 7 * r + 9 * o', '{ o, r, n, t, e }'),
    gives: 227227,
    survives: NOT_MINIFIED,
  },
  'imported values, in an object': {
    a: LIBRARY,
    main: main(importing('GRAVITY, DRAG'), 'GRAVITY - DRAG', '{ GRAVITY, DRAG }'),
    gives: 7007,
    survives: /^esbuild(?!.*minified)/,
  },
  'namesakes from two modules': {
    ...NAMESAKES, main: main(BOTH, 'K * 10 + L', '() => ({ K, L })'), gives: 35035, survives: ANY,
  },
  'namesakes from two modules, in an object': {
    ...NAMESAKES, main: main(BOTH, 'K * 10 + L', '{ K, L }'), gives: 35035,
  },
  'namesakes, of which one is listed': {
    ...NAMESAKES, main: main(BOTH, 'K * 10 + L', '() => ({ K })'), gives: 35035,
  },
  'a function whose own outer name is not listed': {
    a: LIBRARY,
    main: main(importing('force'), 'force(v) + time', '() => ({ time, force })'),
    gives: 19018,
  },
  'the scope of a GPU, with a value that the kernel replaces': {
    a: LIBRARY,
    main: `${importing('GRAVITY, DRAG')} export function run(gpu) {
      gpu.setScope(() => ({ GRAVITY, DRAG }));
      return gpu.createKernel(function () { return GRAVITY * DRAG; }, { output: [1], scope: { DRAG: 7 } })()[0];
    }`,
    gives: 70,
    survives: ANY,
  },
};

module.exports = { SCOPE_PROGRAMS };
