// Defines the numbers that literals, arguments and elements are drawn from.
'use strict';

// At these numbers a storage type, an element type or a product of two stops being exact.
const EDGES = [2 ** 7, 2 ** 8, 2 ** 15, 46341, 2 ** 16, 2 ** 22, 2 ** 24, 2 ** 24, 2 ** 31, 2 ** 31, 2 ** 31, 2 ** 32,
  2 ** 32, 94906266, 2 ** 52, 2 ** 53, 2 ** 63, 2 ** 64];

const WHOLES = [
  [8, random => random.between(0, 9)],
  [3, random => random.between(-4, 2)],
  [2, random => random.between(-40, 140)],
  [1, random => 2 ** random.between(0, 33)],
  [2, random => (random.pick(EDGES) + random.between(-2, 2)) * random.pick([1, 1, -1])],
  [0.5, random => random.between(-(2 ** 31), 2 ** 32)],
];

const drawWhole = random => random.choose(WHOLES, random);

const NUMBERS = [
  [6, random => random.between(-24, 40) / 4],
  [2, random => random.between(-999, 999) / 100],
  [2, drawWhole],
  [0.5, random => random.pick(EDGES) * random.pick([1, -1]) + random.pick([0.5, -0.5])],
  [1, random => random.pick([-0, -0, NaN, Infinity, -Infinity, 0.49999999999999994, -0.5, 1e30, -1e39])],
];

const drawNumber = random => random.choose(NUMBERS, random);

// Returns whether a number makes a call compute in float64.
const isWideNumber = number =>
  (Math.abs(number) >= 2 ** 24 || Math.abs(number) < 2 ** -126) && Math.fround(number) !== number;

// Returns a number's text as an operand.
const spell = number => (number < 0 || Object.is(number, -0) ? `(-${-number})` : String(number));

module.exports = { EDGES, drawNumber, drawWhole, isWideNumber, spell };
