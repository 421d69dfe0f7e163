// These workloads count and compare letters.
'use strict';

const { randomArray } = require('../data');

const BYTES = 1 << 22;
const WORDS = 20000;
const LONGEST = 16;

/** Returns lower-case letters, of which the first few are much the commonest. */
const letters = length => Uint8Array.from(randomArray(length), draw => 97 + 26 * draw * draw);

const byteCounts = {
  name: 'byte-counts',
  title: 'Counting the bytes of 4 MB',
  makeArguments: () => [letters(BYTES)],
  spellings: [{
    settings: { output: [BYTES], scatter: { size: 256 } },
    kernel: function (text) {
      this.scatter(text[this.thread.x], 1);
    },
  }, {
    settings: { output: [BYTES / 64], scatter: { size: 256 } },
    kernel: function (text) {
      for (let i = 0; i < 64; i++) this.scatter(text[64 * this.thread.x + i], 1);
    },
  }],
  plain(text) {
    const counts = new Uint32Array(256);
    for (let i = 0; i < BYTES; i++) counts[text[i]]++;
    return counts;
  },
};

const spelling = {
  name: 'spelling',
  title: 'Edit distances to 20 K words',
  settings: { output: [WORDS], constants: { longest: LONGEST } },
  makeArguments() {
    const start = new Int32Array(WORDS + 1);
    randomArray(WORDS, 2, LONGEST).forEach((length, word) => start[word + 1] = start[word] + length);
    return [letters(start[WORDS]), start, letters(9)];
  },
  spellings: [{
    kernel: function (text, start, query) {
      const first = start[this.thread.x], length = start[this.thread.x + 1] - first;
      const row = new Array(this.constants.longest + 1).fill(0);
      for (let j = 0; j <= length; j++) row[j] = j;
      for (let i = 1; i <= query.length; i++) {
        let diagonal = row[0];
        row[0] = i;
        for (let j = 1; j <= length; j++) {
          const above = row[j];
          row[j] = Math.min(above + 1, row[j - 1] + 1, diagonal + (query[i - 1] === text[first + j - 1] ? 0 : 1));
          diagonal = above;
        }
      }
      return row[length];
    },
  }, {
    kernel: function (text, start, query) {
      const row = new Array(this.constants.longest + 1).fill(0);
      for (let j = 0; j <= query.length; j++) row[j] = j;
      for (let at = start[this.thread.x]; at < start[this.thread.x + 1]; at++) {
        let diagonal = row[0]++;
        for (let j = 1; j <= query.length; j++) {
          const changed = text[at] === query[j - 1] ? diagonal : diagonal + 1;
          diagonal = row[j];
          row[j] = Math.min(Math.min(diagonal, row[j - 1]) + 1, changed);
        }
      }
      return row[query.length];
    },
  }],
  plain(text, start, query) {
    const result = new Float32Array(WORDS), row = new Int32Array(query.length + 1);
    for (let word = 0; word < WORDS; word++) {
      for (let j = 0; j < row.length; j++) row[j] = j;
      for (let at = start[word]; at < start[word + 1]; at++) {
        const letter = text[at];
        let diagonal = row[0]++;
        for (let j = 1; j < row.length; j++) {
          const changed = letter === query[j - 1] ? diagonal : diagonal + 1;
          diagonal = row[j];
          row[j] = Math.min(Math.min(diagonal, row[j - 1]) + 1, changed);
        }
      }
      result[word] = row[query.length];
    }
    return result;
  },
};

module.exports = [byteCounts, spelling];
