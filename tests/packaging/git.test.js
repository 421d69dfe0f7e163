// Installs the package from a git URL, which builds it from source.
'use strict';

const { test } = require('node:test');
const { pathToFileURL } = require('node:url');

const { assertMultipliesInNode, projectWith, root, run } = require('./support');

test('from a git URL, the package builds itself and runs the matrix product', () => {
  const commit = run(root, ['git', 'rev-parse', 'HEAD']).trim();
  assertMultipliesInNode(projectWith('project', `git+${pathToFileURL(root)}#${commit}`, []), 'weft-gpu');
});
