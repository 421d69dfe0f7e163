// Lists programs of several modules. `main` exports a function that takes a GPU and gives `gives` in plain JavaScript.
// A build may make a program fail instead, unless its name matches `survives`.
'use strict';

const NOT_MINIFIED = /^(?!.*minified)/;
const ANY = /./;

const PLUS = 'export function f(x) { let sum = x; for (let i = 0; i < 4; i++) sum += i; return sum; }';
const TIMES = 'export function f(x) { let product = x; for (let i = 1; i < 4; i++) product *= i; return product; }';
const asArrow = text => text.replace('function f(x)', 'const f = x =>');
const renamed = (text, name) => text.replace('function f', `function ${name}`);

const main = (imports, body) => `${imports}\nexport function run(gpu) { const output = [1]; ${body} }`;
const returning = expression => `return gpu.createKernel(function (v) { return ${expression}; }, { output })(2)[0];`;
const BOTH = `import { f } from './a'; import { f as g } from './b';`;

// Each module adds functions from a scope of its own, in which a minifier starts its letters afresh.
const installer = (name, text, use) => `export function ${name}(gpu, then) {
  ${text.replace('export ', '')}
  gpu.addFunction(${name}Step);
  then();
  return gpu.createKernel(function (v) { return ${use}; }, { output: [1] })(2)[0];
}`;

const PROGRAMS = {
  'functions of different names': {
    a: renamed(PLUS, 'plus'),
    b: asArrow(TIMES).replace('const f', 'const times'),
    main: main(`import { plus } from './a'; import { times } from './b';`,
      `gpu.addFunction(plus).addFunction(times); ${returning('plus(v) * 100 + times(v)')}`),
    gives: 812,
    survives: NOT_MINIFIED,
  },
  'one function, added twice and called by another': {
    a: renamed(PLUS, 'plus'),
    b: `import { plus } from './a'; export function twice(x) { return plus(plus(x)); }`,
    main: main(`import * as all from './a'; import { twice } from './b';`,
      `gpu.setFunctions([all.plus, twice, all.plus]); ${returning('all.plus(v) * 100 + twice(v)')}`),
    gives: 814,
    survives: NOT_MINIFIED,
  },
  'namesakes, imported under two names': {
    a: PLUS,
    b: TIMES,
    main: main(BOTH, `gpu.addFunction(f).addFunction(g); ${returning('f(v) * 100 + g(v)')}`),
    gives: 812,
  },
  'namesakes that are arrows': {
    a: asArrow(PLUS),
    b: asArrow(TIMES),
    main: main(BOTH, `gpu.addFunction(f).addFunction(g); ${returning('f(v) * 100 + g(v)')}`),
    gives: 812,
  },
  'namesakes, called through their modules': {
    a: PLUS,
    b: TIMES,
    main: main(`import * as a from './a'; import * as b from './b';`,
      `gpu.addFunction(a.f).addFunction(b.f); ${returning('a.f(v) * 100 + b.f(v)')}`),
    gives: 812,
  },
  'namesakes, of which the earlier is called': {
    a: PLUS,
    b: TIMES,
    main: main(`import * as a from './a'; import * as b from './b';`,
      `gpu.addFunction(a.f).addFunction(b.f); ${returning('a.f(v)')}`),
    gives: 8,
  },
  'namesakes, of which one is added': {
    a: PLUS,
    b: TIMES,
    main: main(BOTH, `gpu.addFunction(f); ${returning('f(v) * 100 + g(v)')}`),
    gives: 812,
  },
  'namesakes, called by two functions': {
    a: PLUS,
    b: TIMES,
    c: `import { f } from './a'; export function scaled(x) { return f(x) * 100; }`,
    main: main(`${BOTH} import { scaled } from './c';`,
      `gpu.setFunctions([f, g, scaled]); ${returning('scaled(v) + g(v)')}`),
    gives: 812,
  },
  'namesakes, added under two names': {
    a: PLUS,
    b: TIMES,
    main: main(BOTH, `gpu.setFunctions({ f, g }); ${returning('f(v) * 100 + g(v)')}`),
    gives: 812,
  },
  'namesakes, added under two names, of which the renamed is called': {
    a: asArrow(PLUS),
    b: asArrow(TIMES),
    main: main(BOTH, `gpu.setFunctions({ f, g }); ${returning('g(v)')}`),
    gives: 12,
  },
  'namesakes, added under two names and imported in the other order': {
    a: PLUS,
    b: TIMES,
    main: main(`import { f as g } from './b'; import { f } from './a';`,
      `gpu.setFunctions({ f, g }); ${returning('g(v)')}`),
    gives: 12,
  },
  'namesakes, of which one is mapped': {
    a: PLUS,
    b: TIMES,
    main: main(BOTH, `gpu.addFunction(g);
      return gpu.createKernelMap({ kept: f }, function (v) { return f(v) + g(v); }, { output })(2).kept[0];`),
    gives: 8,
  },
  'functions from two scopes': {
    a: installer('plus', renamed(PLUS, 'plusStep'), 'plusStep(v)'),
    b: installer('times', renamed(TIMES, 'timesStep'), 'timesStep(v)'),
    main: main(`import { plus } from './a'; import { times } from './b';`,
      `let inner; gpu.keep = [plus, times]; return plus(gpu, () => { inner = times(gpu, () => {}); }) * 100 + inner;`),
    gives: 812,
    survives: NOT_MINIFIED,
  },
  'a mapped function': {
    a: renamed(PLUS, 'plus'),
    main: main(`import * as a from './a';`,
      `return gpu.createKernelMap({ kept: a.plus }, function (v) { return a.plus(v) + 1; }, { output })(2).kept[0];`),
    gives: 8,
    survives: NOT_MINIFIED,
  },
  'a mapped arrow whose name another module has': {
    a: asArrow(PLUS),
    b: asArrow(TIMES),
    main: main(`import { f as g } from './b'; import { f } from './a';`, `gpu.keep = g;
      return gpu.createKernelMap({ f }, function (v) { return f(v) + 1; }, { output })(2).f[0];`),
    gives: 8,
  },
  'a mapped default export': {
    a: renamed(PLUS, 'plus').replace('export', 'export default'),
    main: main(`import plus from './a';`,
      `return gpu.createKernelMap([plus], function (v) { return plus(v) + 1; }, { output })(2)[0][0];`),
    gives: 8,
  },
  'a mapped function that a minifier inlines': {
    main: main('function keep(x) { return x; }',
      `return gpu.createKernelMap({ kept: keep }, function (v) { return keep(v * 4) + 1; }, { output })(2).kept[0];`),
    gives: 8,
    survives: NOT_MINIFIED,
  },
  'inner functions, beside a mapped function': {
    main: main('', `const mapped = { source: function (x) { return x + 1; }, settings: { name: 'next' } };
      return gpu.createKernelMap({ kept: mapped }, function (list) {
        const square = x => x * x;
        function cube(x) { return x * square(x); }
        let sum = 0;
        for (let i = 0; i < list.length; i++) sum += cube(list[i]) + cube(1) + square(2);
        return next(sum);
      }, { output })([1, 2]).kept[0];`),
    gives: 20,
    survives: ANY,
  },
  'inner functions, beside a mapped function in scope': {
    a: renamed(PLUS, 'plus'),
    main: main(`import { plus } from './a';`, `return gpu.createKernelMap({ kept: plus }, function (v) {
        const square = x => x * x;
        function cube(x) { return x * square(x); }
        return plus(cube(v) + cube(1) + square(3));
      }, { output })(2).kept[0];`),
    gives: 24,
    survives: /^(?!.*minified)|^esbuild, minified/,
  },
  'for...of': {
    main: main('', `return gpu.createKernel(function (rows) {
        let sum = 0;
        for (const row of rows) for (const item of row) if (item !== 3) sum += item;
        return sum;
      }, { output })([[1, 2], [3, 4]])[0];`),
    gives: 7,
    survives: /^(?!Babel.*minified)/,
  },
};

module.exports = { PROGRAMS };
