// Tells from the text of `explain()` which optimisations a call got.
'use strict';

const SIGNS = {
  'tile of several rows': /^Tile: \d+ rows/m,
  'tile of several vectors': /^Tile: .* vectors/m,
  'grid laid out as one row': /^Grid: run as one row/m,
  'grid reshaped into rows': /^Grid: run as rows/m,
  strips: /in strips/,
  interior: /^Edges:/m,
  'work shared by all cells': /once for each thread/,
  'work shared by a plane': /once for each plane/,
  'work shared by a row': /once for each row/,
  'work shared by a column': /once for each column/,
  'speculated guard': /^Guard:/m,
  'scalar code': /^Scalar code: runs/m,
  'shuffled load': /shuffled load/,
  'grouped load': /grouped load/,
  'sunk exit': /^Exits:/m,
  'skipped work': /^Skipping:/m,
  'unrolled loop': /^Loops: unrolled/m,
  'shared quotient': /^Division:/m,
  'shared counter': /^Runs: a tile/m,
  'coalesced runs': /^Runs: joined/m,
  'skewed rows': /^Window:/m,
  packets: /^Packets:/m,
  'rows read in place': /^Rows:/m,
  'blocked steps': /^Blocking:/m,
  'transposed load': /transposed load/,
  gather: /gather/,
  'baseline tier': /^Code: a draft/m,
  'final code': /^(?![^]*^Code: a draft)Tile:/m,
  'fused steps': /^Fused into a later step: \d/m,
};

const OPTIMISATIONS = Object.keys(SIGNS);

const optimisationsIn = explanation => OPTIMISATIONS.filter(name => SIGNS[name].test(explanation));

module.exports = { OPTIMISATIONS, optimisationsIn };
