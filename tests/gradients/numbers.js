// Visits the numbers in nested arrays and records. A number may be an object that has a `valueOf`.
'use strict';

// Returns a value of the same shape, made of plain arrays and objects, with each number changed.
function mapNumbers(value, change) {
  if (typeof value.valueOf() === 'number') return change(value);
  if (typeof value.length === 'number') return Array.from(value, item => mapNumbers(item, change));
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, mapNumbers(field, change)]));
}

function numbersIn(value) {
  const numbers = [];
  mapNumbers(value, number => numbers.push(number));
  return numbers;
}

module.exports = { mapNumbers, numbersIn };
