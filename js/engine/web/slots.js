// Tracks the engine objects that JavaScript owns. Each handle has a slot, which a frame names by its number and which
// is emptied when the handle is collected.
'use strict';

const { c } = require('./instance');

/** @import { Handle as AnyHandle } from '../types' */
/** @import { Device } from './types' */

/**
 * @typedef {object} Slot
 * @property {'empty' | 'device' | 'kernel' | 'plan' | 'buffer'} kind
 * @property {number} address The address of the kernel, the plan or the buffer.
 * @property {Device | null} device The device that the slot holds, or that its object was made on.
 * @property {number} placedOn For a kernel, the address that its device had at its last call.
 * @property {number} writer The number of the last task that writes the buffer, or any that a kernel or a plan holds.
 * @property {number} bytes The size of a buffer, or of the arrays among a kernel's constants.
 * @property {ArrayBuffer | null} ballast
 */

// The garbage collector cannot see the engine's memory. Past this much, each slot holds an untouched ArrayBuffer of its
// size as ballast, so that dropped textures and kernels still bring on a collection.
const BALLAST_THRESHOLD_BYTES = 128 << 20;

/** @type {Readonly<Slot>} */
const EMPTY = { kind: 'empty', address: 0, device: null, placedOn: 0, writer: 0, bytes: 0, ballast: null };

/** @type {Slot[]} */
const slots = [];
/** @type {number[]} */
const unclaimed = [];
let bufferBytes = 0;

/**
 * @param {Slot} slot
 * @param {number} bytes How much of the engine's memory it holds.
 */
function accountFor(slot, bytes) {
  bufferBytes += bytes - slot.bytes;
  slot.bytes = bytes;
  slot.ballast = bytes > 0 && bufferBytes > BALLAST_THRESHOLD_BYTES ? new ArrayBuffer(bytes) : null;
}

/**
 * Frees what a slot holds, and gives it other contents.
 * @param {Slot} slot
 * @param {Partial<Slot>} [contents]
 */
function fill(slot, contents) {
  const { kind, address } = slot;
  accountFor(slot, 0);
  Object.assign(slot, EMPTY, contents);
  if (kind === 'kernel') c.weft_kernel_destroy(address);
  else if (kind === 'plan') c.weft_plan_destroy(address);
  else if (kind === 'buffer') c.weft_buffer_release(address);
}

/**
 * @param {Slot} slot
 * @param {number} buffer The slot gets a reference of its own.
 * @param {Device | null} device
 */
function fillWithBuffer(slot, buffer, device) {
  const address = c.weft_buffer_retain(buffer);
  fill(slot, { kind: 'buffer', address, device });
  accountFor(slot, c.weft_buffer_bytes(buffer));
}

const dropped = new FinalizationRegistry((/** @type {number} */ number) => {
  fill(slots[number]);
  unclaimed.push(number);
});

class Handle {
  number = unclaimed.pop() ?? slots.push({ ...EMPTY }) - 1;

  /**
   * @param {Partial<Slot>} [contents]
   * @param {AnyHandle} [device] The device of a kernel or a plan, which must live as long.
   */
  constructor(contents, device) {
    this.device = device;
    this.link = device?.link;
    dropped.register(this, this.number);
    if (contents) fill(slots[this.number], contents);
  }
}

/**
 * @param {number} number A handle's number.
 * @param {Slot['kind']} [kind] The kind that the slot must have, if it matters.
 * @param {Slot['kind']} [otherKind] Another that will do.
 */
function slotAt(number, kind, otherKind) {
  const slot = slots[number];
  if (!kind || slot.kind === kind || slot.kind === otherKind) return slot;
  throw new TypeError('the value is not a live handle of the right kind');
}

module.exports = { Handle, fill, fillWithBuffer, slotAt, accountFor };
