// Generates the code that makes local arrays and records, and that reads and writes their parts.
'use strict';
const { drawNumber, drawWhole, spell } = require('./numbers.js');
const { code, commas, fixed } = require('./tree.js');
const { SHAPES, reaches } = require('./types.js');

// Plain JavaScript gives undefined outside a local array and grows it on a write, so these stay inside.
const INSIDE = [
  [5, (s, length) => fixed`${s.random.between(0, length - 1)}`],
  [2, (s, length) => fixed`(${s.make('whole')} >>> 0) % ${length}`],
  [2, (s, length) => fixed`${s.make('whole')} & ${2 ** Math.floor(Math.log2(length)) - 1}`],
  [1, (s, length) => fixed`Math.max(0, Math.min(${length - 1}, ${s.make('number')} | 0))`],
  [1, (s, length) => fixed`this.thread.${s.random.pick('xxy')} % ${length}`],
  [4, (s, length) => s.find(({ below }) => below <= length)?.name],
];

const indexInside = (s, length) => s.random.choose(INSIDE, s, length);

// Returns a path from `base`, which has the type `outer`, down to something of `type`.
function descend(s, base, outer, type) {
  if (outer === type) return base;
  const { fields, length, item } = SHAPES[outer];
  if (!fields) return descend(s, fixed`${base}[${indexInside(s, length)}]`, item, type);
  const key = s.random.pick(Object.keys(fields).filter(name => reaches(fields[name], type)));
  return descend(s, fixed`${base}.${key}`, fields[key], type);
}

// Returns an element or field of `type`, which can be read or assigned, or nothing if no object has one.
function member(s, type) {
  const owner = s.find(variable => variable.type !== type && reaches(variable.type, type));
  if (!owner) return undefined;
  return descend(s, s.isAtLeaf || s.random.chance(0.9) ? owner.name : s.make(owner.type), owner.type, type);
}

const TARGETS = [
  [1, member],
  [1, (s, type) => s.find(variable => variable.type === type && variable.isWritable)?.name],
];

// Returns something of `type` that can be assigned, if there is any.
const target = (s, type) => s.random.choose(TARGETS, s, type);

// Returns a read that may fall outside, where `|| 0` makes JavaScript agree with Weft.
function looseRead(s) {
  const list = s.find(({ type }) => ['whole', 'number'].includes(SHAPES[type]?.item));
  return list && fixed`(${list.name}[${s.make('whole')} | 0] || 0)`;
}

// Returns a read from a list of constants, which Weft keeps as one table for all cells.
function lookUp(s, type) {
  const items = s.random.several(5, 9, () => spell((type === 'whole' ? drawWhole : drawNumber)(s.random)));
  return fixed`[${commas(items)}][${indexInside(s, items.length)}]`;
}

function literal(s, type) {
  const { fields, length, item, typed } = SHAPES[type];
  if (fields) return fixed`({${commas(Object.entries(fields).map(([key, held]) => fixed`${key}: ${s.make(held)}`))}})`;
  if (length > 7 || s.random.chance(0.15)) return fixed`new ${typed ?? 'Array'}(${length}).fill(${s.make(item)})`;
  const list = fixed`[${commas(Array.from({ length }, () => s.make(item)))}]`;
  return typed ? fixed`new ${typed}(${list})` : list;
}

function shallowCopy(s, type) {
  const { fields, typed } = SHAPES[type];
  if (fields) return fixed`({...${s.make(type)}})`;
  if (s.random.chance(0.5)) return fixed`${s.make(type)}.slice()`;
  return typed ? fixed`new ${typed}(${s.make(type)})` : fixed`[...${s.make(type)}]`;
}

// Returns a number that depends on the value at `path`: on all of a small object, and on a sample of a long array.
function digest(s, path, type) {
  if (!SHAPES[type]) return code('number')`(+${path} || 0)`;
  const { fields = {}, length = 0, item } = SHAPES[type];
  const indices = length > 4 ? s.random.several(4, 4, () => s.random.between(0, length - 1)) : Array(length).keys();
  const terms = [
    ...Object.entries(fields).map(([key, held]) => digest(s, `${path}.${key}`, held)),
    ...Array.from(indices, index => digest(s, `${path}[${index}]`, item)),
  ];
  return terms.reduce((sum, term) => code('number')`(${sum} * 3 + ${term})`);
}

module.exports = { digest, literal, lookUp, looseRead, member, shallowCopy, target };
