// What handles own. Each has a slot, which a frame names by its number and which is emptied when the handle is dropped.
'use strict';

const { c } = require('./instance');

/** @import { Device } from './devices' */

/**
 * @typedef {object} Slot
 * @property {'empty' | 'device' | 'kernel' | 'plan' | 'buffer'} kind
 * @property {number} address Of the kernel, the plan or the buffer.
 * @property {Device | null} device That it is, or was made on.
 * @property {number} placedOn Of a kernel: the address that its device had at its last call.
 * @property {number} writer The number of the last task that writes the buffer, or any of the kernel's constants.
 * @property {number} bytes Of a buffer, or of the arrays among a kernel's constants.
 * @property {number[] | null} layout Of a buffer that has been a result.
 * @property {ArrayBuffer | null} ballast
 */

// The garbage collector cannot see the engine's memory. Past this much, each slot has an untouched array of its size
// beside it, so that textures and kernels that are dropped still bring on a collection.
const UNWEIGHED_BYTES = 128 << 20;

/** @type {Readonly<Slot>} */
const EMPTY = {
  kind: 'empty', address: 0, device: null, placedOn: 0, writer: 0, bytes: 0, layout: null, ballast: null,
};

/** @type {Slot[]} */
const slots = [];
/** @type {number[]} */
const unclaimed = [];
let bufferBytes = 0;

/**
 * @param {Slot} slot
 * @param {number} bytes How much of the engine's memory it holds.
 */
function weigh(slot, bytes) {
  bufferBytes += bytes - slot.bytes;
  slot.bytes = bytes;
  slot.ballast = bytes > 0 && bufferBytes > UNWEIGHED_BYTES ? new ArrayBuffer(bytes) : null;
}

/**
 * Frees what a slot holds, and gives it other contents.
 * @param {Slot} slot
 * @param {Partial<Slot>} [contents]
 */
function fill(slot, contents) {
  const { kind, address } = slot;
  weigh(slot, 0);
  Object.assign(slot, EMPTY, contents);
  if (kind === 'kernel') c.weft_kernel_destroy(address);
  else if (kind === 'plan') c.weft_plan_destroy(address);
  else if (kind === 'buffer') c.weft_buffer_release(address);
}

/**
 * @param {Slot} slot
 * @param {number} buffer The slot gets a reference of its own.
 * @param {Device | null} device
 * @param {number[] | null} layout
 */
function fillWithBuffer(slot, buffer, device, layout) {
  const address = c.weft_buffer_retain(buffer);
  fill(slot, { kind: 'buffer', address, device, layout });
  weigh(slot, c.weft_buffer_bytes(buffer));
}

const dropped = new FinalizationRegistry((/** @type {number} */ number) => {
  fill(slots[number]);
  unclaimed.push(number);
});

class Handle {
  number = unclaimed.pop() ?? slots.push({ ...EMPTY }) - 1;

  /**
   * @param {Partial<Slot>} [contents]
   * @param {unknown} [needed] What must last as long.
   */
  constructor(contents, needed) {
    this.needed = needed;
    dropped.register(this, this.number);
    if (contents) fill(slots[this.number], contents);
  }
}

/**
 * @param {number} number A handle's.
 * @param {Slot['kind'][]} kinds Those that it may hold, or none for any.
 */
function slotAt(number, ...kinds) {
  const slot = slots[number];
  if (kinds.length === 0 || kinds.includes(slot.kind)) return slot;
  throw new TypeError('the value is not a live handle of the right kind');
}

module.exports = { Handle, fill, fillWithBuffer, slotAt, weigh };
