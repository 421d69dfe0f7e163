// Runs the API's tests in Chromium.
'use strict';

const { testInPage } = require('./in-page');

const IN_EACH_MODE = [
  'arguments', 'async', 'combine', 'constants', 'export', 'graphical', 'json', 'maps', 'pipeline', 'pipeline-calls',
  'results', 'settings', 'source', 'progress',
];

// These name the modes that they test.
const AS_THEY_ARE = [
  'dev', 'emit', 'package-exports', 'collectives', 'gpu', 'pipeline-stages', 'primitives',
  'setting-names', 'typed-results',
];

const IN_ONE_PAGE = { isIsolated: true, isDisguised: true, sharesPage: true };

for (const topic of IN_EACH_MODE) {
  for (const mode of ['webgl2', 'cpu']) testInPage(`api-js/${topic}`, { mode, ...IN_ONE_PAGE });
}
testInPage('api-js/textures', { mode: 'webgl2' });
for (const topic of AS_THEY_ARE) testInPage(`api-js/${topic}`, IN_ONE_PAGE);
