// Lists the cases whose answer a tool's output does not give. Weft must refuse each with `refusal`; one that has no
// `refusal` is skipped.
'use strict';

const EXCEPTIONS = [
  {
    reason: 'The minifier renames the call along with the variable, so the name of the added function is lost.',
    tools: /terser|^esbuild, minified|^SWC.*minified/,
    cases: ['functions/variable-named-after-function'],
    refusal: /is used before its declaration|Only a function can be called/,
  },
  {
    reason: 'The minifier merges `var` declarations into the loop\'s header, and gpu.js caps a loop of that form.',
    tools: /ES5.*(then terser|then esbuild|minified)/,
    cases: ['loop-limits/limit-spares-fixed-bounds'],
  },
  {
    reason: 'The minifier removes the second name of the vector, so there is nothing to warn of.',
    tools: /^SWC(, ES5)?, minified/,
    cases: ['aliasing/vector-alias'],
  },
  {
    reason: 'The minifier assigns the function to a `let`.',
    tools: /^SWC, minified/,
    cases: ['functions/function-as-argument'],
    refusal: /A function cannot be assigned/,
  },
  {
    reason: 'The tool keeps a field that no record has in a variable, and then indexes that.',
    tools: /^(Babel|SWC|Istanbul).*ES5/,
    cases: ['missing/optional-fields'],
    refusal: /An array is needed here|There is no field `extra`/,
  },
  {
    reason: 'The tool keeps a field that is null in a variable, and then indexes that.',
    tools: /^esbuild$|ES5/,
    cases: ['regressions/null-inside-a-constant'],
    refusal: /An array is needed here/,
  },
  {
    reason: 'Loose mode spreads with `concat`, which in JavaScript too keeps a typed array whole.',
    tools: /loose/,
    cases: ['array-methods/map-keeps-plain-arrays-plain', 'array-methods/map-clamps', 'array-methods/from-a-length'],
    refusal: /A number is needed here, but this is an array/,
  },
  {
    reason: 'Without `downlevelIteration` TypeScript indexes an iterator, so that in JavaScript the loop never runs.',
    tools: /^TypeScript, ES5$/,
    cases: ['array-methods/keys-and-entries'],
    refusal: /`entries` works only in the head of a `for...of`/,
  },
  {
    reason: 'The bundler replaces the `this` of the top level with a variable.',
    tools: /^esbuild, minified, keepNames/,
    cases: ['source-forms/arrow-with-one-parameter'],
    refusal: /Identifier is not defined: `\w`/,
  },
  {
    reason: 'The minifier renames a helper, or the saved `this`, which is defined outside the function.',
    tools: /top level/,
    cases: [
      'array-methods/copies',
      'array-methods/from-a-length',
      'array-methods/keys-and-entries',
      'array-methods/map-clamps',
      'array-methods/map-keeps-plain-arrays-plain',
      'array-methods/map-to-records',
      'array-methods/sort-a-long-array',
      'arrays/destructured-argument',
      'arrays/named-rows-compared',
      'functions/destructured-parameters',
      'growing-lists/stack-of-pairs',
      'local-arrays/filled-array',
      'loop-limits/counted-over-length',
      'loops/for-of-argument',
      'loops/for-of-literal-pairs',
      'loops/for-of-rows',
      'missing/element-outside-takes-a-default',
      'missing/null-elements',
      'records/list-of-records-constant',
      'records/record-spread',
      'records/vector-fields-mix-with-literals',
      'rows/ragged-lengths',
      'rows/row-that-is-kept',
      'source-forms/arrow-with-one-parameter',
      'variables/patterns-with-holes-and-defaults',
      'vectors/function-returns-list-of-points',
      'whole-numbers/sum-of-rounded-fractions',
      'closure-in-for-of',
      'inner-names-hide-an-argument',
      'loops-inside-a-declared-function',
      'spreads-and-patterns',
    ],
    refusal: /Unknown function `\w`|Identifier is not defined: `\w`|cannot use `try`/,
  },
];

function findException(tool, caseName) {
  return EXCEPTIONS.find(({ tools, cases }) => tools.test(tool) && cases.includes(caseName));
}

module.exports = { findException };
