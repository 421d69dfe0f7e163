// Lists the files of tests/api-js/ that every browser runs.
'use strict';

const IN_EACH_MODE = [
  'arguments', 'async', 'combine', 'constants', 'export', 'graphical', 'json', 'maps', 'pipeline', 'pipeline-calls',
  'results', 'settings', 'source', 'progress',
];

// These name the modes that they test.
const AS_THEY_ARE = [
  'dev', 'emit', 'package-exports', 'collectives', 'gpu', 'pipeline-stages', 'primitives',
  'setting-names', 'sort', 'typed-results', 'output-function', 'in-place', 'log', 'many-axes', 'record-calls',
  'scope', 'gradients', 'gradient-values', 'repeated-calls',
];

module.exports = { AS_THEY_ARE, IN_EACH_MODE };
