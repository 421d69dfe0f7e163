// Defines the types of generated expressions.
//
// The scalars are `whole`, `number`, `boolean` and `loose`, which is any of those, undefined or null. `whole` only
// steers towards Weft's exact arithmetic: such a value may still be NaN or infinite. `row`, `plane` and `volume` are
// array arguments, or parts of them, and `cells` is an argument whose elements are vectors.
'use strict';

const SCALARS = ['whole', 'whole', 'whole', 'number', 'number', 'boolean', 'loose'];
const VIEWS = ['row', 'plane', 'volume'];

const SHAPES = {
  vector2: { length: 2, item: 'number' },
  vector3: { length: 3, item: 'whole' },
  vector4: { length: 4, item: 'number' },
  shortList: { length: 7, item: 'whole' },
  longList: { length: 19, item: 'number' },
  looseList: { length: 5, item: 'loose' },
  longLooseList: { length: 17, item: 'loose' },
  floats: { length: 6, item: 'number', typed: 'Float32Array' },
  doubles: { length: 18, item: 'number', typed: 'Float64Array' },
  integers: { length: 20, item: 'whole', typed: 'Int32Array' },
  words: { length: 3, item: 'whole', typed: 'Uint32Array' },
  shorts: { length: 2, item: 'whole', typed: 'Int16Array' },
  pixels: { length: 4, item: 'number', typed: 'Uint8ClampedArray' },
  point: { fields: { x: 'number', y: 'whole' } },
  particle: { fields: { at: 'vector2', mass: 'number', live: 'boolean' } },
  segment: { fields: { from: 'point', to: 'point' } },
  stack: { fields: { items: 'longList', top: 'whole' } },
  matrix: { length: 2, item: 'vector2' },
  points: { length: 3, item: 'point' },
  particles: { length: 2, item: 'particle' },
};

// Returns the types of what a value of `type` holds directly.
function memberTypes(type) {
  const shape = SHAPES[type];
  if (!shape) return [];
  return shape.fields ? Object.values(shape.fields) : [shape.item];
}

// Returns whether `outer` is `inner`, or holds one at any depth.
const reaches = (outer, inner) => outer === inner || memberTypes(outer).some(member => reaches(member, inner));

module.exports = { SCALARS, SHAPES, VIEWS, reaches };
