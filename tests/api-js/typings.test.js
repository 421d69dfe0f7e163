// Checks js/index.d.ts against sample programs, and against the members that the objects really have.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { it } = require('node:test');
const ts = require('typescript');
const weft = require('weft-gpu');

const samples = ['program.mts', 'require.cts'].map(name => path.join(__dirname, 'typings', name));
const program = ts.createProgram(samples, {
  strict: true,
  noEmit: true,
  skipDefaultLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Node16,
  lib: ['lib.es2022.d.ts'],
  types: [],
});

it('programs compile against the typings', () => {
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({})), '');
});

/** Returns the names on an object and its prototypes, short of the built-in ones. */
function namesOn(object) {
  if (object === Object.prototype || object === Function.prototype) return [];
  const builtIn = typeof object === 'function' ? ['length', 'name', 'prototype'] : ['constructor'];
  const own = Object.getOwnPropertyNames(object).filter(name => !builtIn.includes(name));
  return [...own, ...namesOn(Object.getPrototypeOf(object))];
}

it('the typings name the members that exist, and no others', () => {
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(path.join(__dirname, '../../js/index.d.ts'));
  const root = checker.getSymbolAtLocation(file.statements.find(ts.isClassDeclaration).name);
  const valueType = name => checker.getTypeOfSymbol(root.exports.get(name));
  const declared = name => checker.getDeclaredTypeOfSymbol(root.exports.get(name));
  const gpu = new weft.GPU();
  const kernel = gpu.createKernel(() => 1, { output: [1], pipeline: true });
  for (const [type, object] of [
    [checker.getTypeOfSymbol(root), weft],
    [valueType('utils'), weft.utils],
    [declared('GPU'), gpu],
    [declared('IKernelRunShortcut'), kernel],
    [declared('Texture'), kernel()],
    [declared('Input'), weft.input([1], [1])],
    [declared('IPipelineRunShortcut'), gpu.createPipeline(kernel)],
  ]) {
    const names = type.getProperties().map(({ name }) => name).filter(name => name !== 'prototype');
    assert.deepEqual(new Set(names), new Set(namesOn(object)));
  }
});
