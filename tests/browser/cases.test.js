// Runs in Chromium the files of tests/ that choose their own modes, `webgl2` and `cpu` among them.
'use strict';

const { testInPage } = require('./in-page');

const FILES = [
  'api-js/cases', 'api-js/branch-chains', 'api-js/gl', 'api-js/native-functions',
  'api-js/bad-input', 'codegen/math/math',
];

for (const file of FILES) testInPage(file);
testInPage('api-js/loops', { mode: 'gpu', isDisguised: true });
