// Generates irregular data: arrays that are ragged or hold booleans, null and holes, and lists of records.
//
// A schema describes a value. That of a list is {item}, with `length` if all such lists have the same. That of a record
// is {fields}, and that of a scalar {draw}. One that `mayLack` can be null or undefined.
'use strict';
const { counted } = require('./random.js');

// Up to this length a list of records is compiled item by item, and its items must have one shape.
const LONGEST_UNROLLED = 16;

// Sums of these are exact in float32. Many are 0, which a test must tell from a missing value.
const drawSmall = random => random.pick([0, 1, random.between(-3, 9), random.between(-12, 36) / 4]);
const drawBoolean = random => random.chance(0.5);
const orElse = (others, draw) => random => (random.chance(0.3) ? random.pick(others) : draw(random));

const NUMBER = { draw: drawSmall, isNumber: true };
const BOOLEAN = { draw: drawBoolean };
const NULLABLE = { draw: orElse([null], drawSmall), mayLack: true };
const MIXED = { draw: orElse([null, undefined, true, false], drawSmall), mayLack: true };

const ELEMENTS = [
  [3, () => NUMBER],
  [2, random => ({ ...NUMBER, typed: random.pick(['Float32Array', 'Int16Array', 'Uint8Array']) })],
  ...counted({
    'array of booleans': [1, () => BOOLEAN],
    'array with null': [1, () => NULLABLE],
    'array with holes': [1, () => ({ draw: orElse([undefined], drawSmall), mayLack: true })],
    'array of mixed kinds': [2, () => MIXED],
  }),
];

const anyElement = random => random.byWeight(ELEMENTS, random);
const even = (random, item) => ({ item, length: random.between(2, 6) });

// Weft knows the length of no list inside a ragged one before the kernel runs.
function markInRagged(schema) {
  for (const part of schema.item ? [schema.item] : Object.values(schema.fields ?? {})) markInRagged(part);
  return schema.item ? Object.assign(schema, { isInRagged: true }) : schema;
}

const ragged = item => markInRagged({ item });

// The outermost list of an input has a length of its own in each call.
const input = (item, lengths = [1, 9]) => ({ item, lengths });

const ARRAYS = [
  [3, random => input(anyElement(random))],
  [3, random => input(even(random, anyElement(random)))],
  [1, random => input(even(random, even(random, anyElement(random))), [1, 4])],
  ...counted({
    'ragged rows': [3, random => input(ragged(anyElement(random)))],
    'ragged planes': [2, random => input(ragged(random.pick([ragged(anyElement(random)), even(random, NUMBER)])))],
  }),
];

const record = (random, productions, depth) => ({
  fields: Object.fromEntries(random.several(1, 4, i => ['pqst'[i], random.byWeight(productions, random, depth)])),
});

// In each of these `depth` is how many more levels of records there may be.
const EVEN_FIELDS = [
  [3, () => NUMBER],
  ...counted({
    'boolean field': [1, () => BOOLEAN],
    'field that may be null': [2, () => NULLABLE],
    'field of mixed kinds': [1, () => MIXED],
    'field that is a vector': [2, random => ({ item: NUMBER, length: random.between(2, 4) })],
  }),
];

const UNROLLED_FIELDS = [
  ...EVEN_FIELDS,
  ...counted({
    'field that may be a record': [2, (random, depth) =>
      depth > 0 && { ...record(random, UNROLLED_FIELDS, depth - 1), mayLack: true }],
  }),
];

const COLUMN_FIELDS = [
  ...EVEN_FIELDS,
  ...counted({
    'field that some records lack': [2, () => ({ ...NUMBER, isNumber: false, mayLack: true, isOptional: true })],
    'field that is a ragged list': [2, random => ragged(anyElement(random))],
    'field that is a record': [1, (random, depth) => depth > 0 && record(random, COLUMN_FIELDS, depth - 1)],
    'field that is a list of records': [1, (random, depth) => depth > 0 && ragged(record(random, EVEN_FIELDS, 0))],
  }),
];

const LONG = [LONGEST_UNROLLED + 1, 40];

const RECORD_LISTS = counted({
  'short list of records': [1, random => input(record(random, UNROLLED_FIELDS, 1), [2, 6])],
  'list of records with null': [1, random =>
    input({ ...record(random, EVEN_FIELDS, 0), mayLack: true }, [2, LONGEST_UNROLLED + 3])],
  'long list of records': [4, random => input(record(random, COLUMN_FIELDS, 1), LONG)],
  'ragged lists of records': [1, random => input(ragged(record(random, EVEN_FIELDS, 0)), LONG)],
});

const drawArraySchema = random => random.byWeight(ARRAYS, random);
const drawRecordsSchema = random => random.byWeight(RECORD_LISTS, random);

// One item of each list `isFull`: nothing in it is null, empty or 1 wide, so that the data shows the whole schema.
function drawList(random, { item, length, lengths }, isFull) {
  const count = length ?? random.between(...lengths ?? [isFull ? 2 : 0, 4]);
  const fullAt = isFull ? random.between(0, count - 1) : -1;
  const items = new Array(count);
  for (let index = 0; index < count; index++) {
    const value = drawData(random, item, index === fullAt);
    if (value !== undefined || random.chance(0.3)) items[index] = value;
  }
  return item.typed ? { type: item.typed, data: Array.from(globalThis[item.typed].from(items)) } : items;
}

// Returns a value, described as in tests/cases/README.md.
function drawData(random, schema, isFull = true) {
  if (schema.draw) return schema.draw(random);
  if (schema.item) return drawList(random, schema, isFull);
  if (schema.mayLack && !isFull && random.chance(0.3)) return null;
  const fields = Object.entries(schema.fields).filter(([, field]) => isFull || !field.isOptional || random.chance(0.6));
  return Object.fromEntries(fields.map(([key, field]) => [key, drawData(random, field, isFull)]));
}

module.exports = { drawArraySchema, drawData, drawRecordsSchema, drawSmall };
