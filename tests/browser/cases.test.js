// The files of tests/ that choose their own modes, `webgl2` and `cpu` among them.
'use strict';

const { testInPage } = require('./in-page');

const FILES = [
  'api-js/cases', 'api-js/chains', 'api-js/loops', 'api-js/gl', 'api-js/natives',
  'api-js/bad-input', 'codegen/math/math',
];

for (const file of FILES) testInPage(file);
