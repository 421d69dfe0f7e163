// Implements the part of node:util that the tests use.
'use strict';

const { isDeepEqual } = require('./equality');

const MOST_ITEMS = 40;

function inspect(value, depth = 5) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Object.is(value, -0)) return '-0';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof RegExp || value instanceof Error) return String(value);
  if (depth === 0) return '...';
  const isList = typeof value[Symbol.iterator] === 'function';
  const items = isList ? [...value] : Object.keys(value);
  const shown = items.slice(0, MOST_ITEMS)
    .map(item => (isList ? inspect(item, depth - 1) : `${item}: ${inspect(value[item], depth - 1)}`));
  if (items.length > MOST_ITEMS) shown.push(`${items.length - MOST_ITEMS} more`);
  return `${value.constructor?.name}(${shown.join(', ')})`;
}

module.exports = { inspect, isDeepStrictEqual: isDeepEqual };
