// The files of tests/ that choose their own modes, `webgl2` and `cpu` among them.
'use strict';

const { testInPage } = require('./in-page');

const FILES = ['js/cases', 'js/chains', 'js/loops', 'js/gl', 'js/natives', 'js/bad-input', 'math/math'];

for (const file of FILES) testInPage(file);
