// Lists the element types that a result or a texture can have, with the typed array and the engine's code for each.
'use strict';

const { typedArrayClass } = require('./objects');

/** @import { TypedArray, TypedArrayClass } from './objects' */

/**
 * @typedef {object} ElementType
 * @property {string} name The value of the `outputType` setting.
 * @property {TypedArrayClass & (new (source: any) => TypedArray)} Type
 * @property {number} element weft.h's weft_element.
 * @property {number} flags The flags that a weft_array of this type needs.
 */

// These are weft.h's WEFT_ARRAY_CLAMPED, and its limit on the components of a cell.
const CLAMPED = 32;
const MAX_COMPONENTS = 128;

/** @type {Record<string, ElementType>} */
const ELEMENT_TYPES = {
  float32: { name: 'float32', Type: Float32Array, element: 0, flags: 0 },
  float64: { name: 'float64', Type: Float64Array, element: 1, flags: 0 },
  int8: { name: 'int8', Type: Int8Array, element: 2, flags: 0 },
  uint8: { name: 'uint8', Type: Uint8Array, element: 3, flags: 0 },
  uint8clamped: { name: 'uint8clamped', Type: Uint8ClampedArray, element: 3, flags: CLAMPED },
  int16: { name: 'int16', Type: Int16Array, element: 4, flags: 0 },
  uint16: { name: 'uint16', Type: Uint16Array, element: 5, flags: 0 },
  int32: { name: 'int32', Type: Int32Array, element: 6, flags: 0 },
  uint32: { name: 'uint32', Type: Uint32Array, element: 7, flags: 0 },
};

/** @type {Map<unknown, ElementType>} */
const BY_CLASS = new Map(Object.values(ELEMENT_TYPES).map(type => [type.Type, type]));

/** @type {ElementType[]} The types, indexed by weft_element. */
const TYPES_BY_ELEMENT = [];
for (const type of Object.values(ELEMENT_TYPES)) TYPES_BY_ELEMENT[type.element] ??= type;

/** @param {TypedArrayClass | undefined} Type */
function elementTypeOfClass(Type) {
  return /** @type {ElementType} */ (BY_CLASS.get(Type));
}

/** @param {TypedArray} data */
function elementTypeOf(data) {
  return elementTypeOfClass(typedArrayClass(data));
}

module.exports = { ELEMENT_TYPES, MAX_COMPONENTS, TYPES_BY_ELEMENT, elementTypeOf, elementTypeOfClass };
