// Implements the engine's calls that set up and compile kernels. Those that run them involve tasks, and are in
// engine.js.
'use strict';

const { KINDS, collectiveCodes, functionFlags, kernelFlags, precisionCode, primitiveCode } = require('../codes');
const { Arena } = require('./arena');
const { enter } = require('./devices');
const { ARRAY_BYTES, COMPONENTS, LAYOUT, Reader, VALUE_BYTES } = require('./frame-reader');
const { c, heap, textAt } = require('./instance');
const { Handle, fill, fillWithBuffer, slotAt, accountFor } = require('./slots');

/** @import { Engine, Handle as AnyHandle, Message } from '../types' */
/** @import { Slot } from './slots' */
/** @import { Device } from './types' */

/** @type {(handle: AnyHandle, kind: Slot['kind']) => number} */
const addressOf = (handle, kind) => slotAt(handle.number, kind).address;

/** @type {(slot: Slot) => Device} */
const deviceOf = slot => /** @type {Device} */ (slot.device);

/**
 * Moves a kernel to its device's current WebGL context if that has changed, and returns its slot.
 * @param {Slot} slot
 */
function withCurrentDevice(slot) {
  const address = enter(deviceOf(slot));
  if (slot.kind === 'kernel' && slot.placedOn !== address) c.weft_web_move_kernel(slot.address, address);
  slot.placedOn = address;
  return slot;
}

/**
 * @template T
 * @param {Message} frame
 * @param {(reader: Reader, arena: Arena) => T} action
 */
function withFrame(frame, action) {
  const reader = Reader.acquire(frame);
  const top = c.stackSave();
  try {
    return action(reader, reader.arena);
  } finally {
    c.stackRestore(top); // An exception may have passed through C.
    reader.release();
  }
}

/** @param {Reader} reader */
function readCall(reader) {
  const target = withCurrentDevice(reader.slot('kernel', 'plan'));
  const { values, count } = reader.items();
  return { target, call: [target.address, values, count], resultCount: reader.count() };
}

/** @param {number} address The address of text that weft_text_free must free. */
function takeText(address) {
  const text = textAt(address);
  c.weft_text_free(address);
  return text;
}

/**
 * @param {AnyHandle} deviceHandle
 * @param {(device: number, arena: Arena) => number} create Creates the kernel, and returns a weft_status.
 */
function createKernel(deviceHandle, create) {
  const device = deviceOf(slotAt(deviceHandle.number, 'device'));
  const placedOn = device.address;
  const address = Arena.use(arena => arena.made(create(placedOn, arena)));
  c.weft_kernel_on_warning(address, c.weft_web_warning_handler(), 0);
  c.weft_kernel_on_log(address, c.weft_web_log_handler(), 0);
  return new Handle({ kind: 'kernel', address, device, placedOn }, deviceHandle);
}

/** @type {Engine['reductionLayout']} */
const reductionLayout = (collective, sizes, precision) => Arena.use(arena => {
  const [operator, axis, ...grid] = collectiveCodes(collective, sizes);
  const layout = arena.take(ARRAY_BYTES);
  c.weft_reduction_layout(layout, operator, axis, arena.words(grid), precisionCode(precision));
  const [, element, rank, ...left] = heap.words.subarray(layout / 4, (layout + ARRAY_BYTES) / 4);
  return [element, ...left.slice(0, rank)];
});

const calls = /** @satisfies {Partial<Engine>} */ ({
  createKernel: (device, source) =>
    createKernel(device, (on, arena) => c.weft_kernel_create(on, arena.text(source), arena.out, arena.error)),

  createPrimitive: (device, kind) =>
    createKernel(device, (on, { out, error }) => c.weft_kernel_create_primitive(on, primitiveCode(kind), out, error)),

  placementOf(handle) {
    const kernel = addressOf(handle, 'kernel');
    const reason = c.weft_kernel_fallback_reason(kernel);
    const device = textAt(c.weft_device_name(c.weft_kernel_device(kernel)));
    return { device, fallbackReason: reason ? textAt(reason) : null };
  },

  writes: (kernel, array) => Boolean(c.weft_kernel_writes(addressOf(kernel, 'kernel'), array)),
  isShared: buffer => Boolean(c.weft_buffer_is_shared(addressOf(buffer, 'buffer'))),

  fieldName(kernel, result) {
    const name = c.weft_kernel_field_name(addressOf(kernel, 'kernel'), result);
    return name ? textAt(name) : null;
  },

  define: (kernel, definition) => Arena.use(arena => {
    const { name, source, integerParameters: bits } = definition;
    const halves = [bits, bits >> 32n].map(half => Number(BigInt.asUintN(32, half)));
    const structure = arena.words([arena.text(name), arena.text(source), functionFlags(definition), 0, ...halves]);
    arena.check(c.weft_kernel_define(addressOf(kernel, 'kernel'), structure, arena.error));
  }),

  addFunctions: (kernel, source) => Arena.use(arena => {
    arena.check(c.weft_kernel_add_functions(addressOf(kernel, 'kernel'), arena.text(source), arena.error));
  }),

  clearFunctions: kernel => c.weft_kernel_clear_functions(addressOf(kernel, 'kernel')),
  setSeed: (kernel, seed) => c.weft_kernel_set_seed(addressOf(kernel, 'kernel'), seed),

  setConstants: frame => withFrame(frame, (reader, arena) => {
    const kernel = reader.slot('kernel');
    reader.copiesToBuffers = true;
    const { count, values, names } = reader.items();
    c.weft_kernel_clear_constants(kernel.address);
    kernel.writer = reader.writer;
    accountFor(kernel, reader.copiedBytes);
    for (let index = 0; index < count; index++) {
      const name = heap.words[names / 4 + index];
      arena.check(c.weft_kernel_set_constant(kernel.address, name, values + index * VALUE_BYTES, arena.error));
    }
  }),

  setOptions(handle, options) {
    const kernel = addressOf(handle, 'kernel');
    c.weft_kernel_set_precision(kernel, precisionCode(options.precision));
    c.weft_kernel_set_flags(kernel, kernelFlags(options));
    c.weft_kernel_set_loop_limit(kernel, options.loopLimit);
  },

  setCollective: (handle, collective, sizes) => Arena.use(arena => {
    const kernel = addressOf(handle, 'kernel');
    const [operator, axis, ...words] = collectiveCodes(collective, sizes);
    const grid = arena.words(words);
    arena.check(collective.isScatter
      ? c.weft_kernel_set_scatter(kernel, operator, grid, arena.error)
      : c.weft_kernel_set_reduce(kernel, operator, axis, grid, arena.error));
  }),

  createBuffer: frame => withFrame(frame, reader => {
    const { device } = reader.slot('device');
    const slot = reader.slot('empty', 'buffer');
    const array = reader.count() === KINDS.ARRAY ? reader.array() : reader.grid();
    fillWithBuffer(slot, reader.makeBuffer(c.weft_buffer_create, array), device);
  }),

  createPlan: device => Arena.use(arena => new Handle({
    kind: 'plan', address: arena.made(c.weft_plan_create(arena.out, arena.error)), device: slotAt(device.number).device,
  }, device)),

  addStep: frame => withFrame(frame, (reader, arena) => {
    const plan = reader.slot('plan');
    const kernel = withCurrentDevice(reader.slot('kernel'));
    reader.copiesToBuffers = true;
    const { values, count } = reader.items();
    const [grid, step] = [reader.grid(), arena.take(VALUE_BYTES)];
    arena.check(c.weft_plan_add_step(plan.address, kernel.address, values, count, grid, step, arena.error));
    plan.writer = Math.max(plan.writer, kernel.writer, reader.writer);
    return heap.words[step / 4 + 2];
  }),

  addResult: (plan, step) => Arena.use(arena => {
    const value = arena.words([KINDS.PLAN_RESULT, 0, step]);
    arena.check(c.weft_plan_add_result(addressOf(plan, 'plan'), value, arena.error));
  }),

  createGradient: frame => withFrame(frame, (reader, arena) => {
    const { address: forward, device, writer } = reader.slot('plan');
    const slot = reader.slot('empty');
    const inputCount = reader.count();
    const wrt = Array.from({ length: reader.count() }, () => reader.count());
    const positions = arena.words(wrt);
    const status = c.weft_plan_create_gradient(forward, inputCount, positions, wrt.length, arena.out, arena.error);
    fill(slot, { kind: 'plan', address: arena.made(status), device, writer });
  }),

  prepare: frame => withFrame(frame, (reader, arena) => {
    reader.skipsData = true;
    const { target, call, resultCount } = readCall(reader);
    const layouts = arena.take(resultCount * ARRAY_BYTES);
    const isKernel = target.kind === 'kernel';
    if (isKernel) reader.grid(layouts);
    const prepare = isKernel ? c.weft_kernel_prepare_map : c.weft_plan_prepare;
    arena.check(prepare(...call, layouts, resultCount, arena.error));
    const described = isKernel ? [COMPONENTS] : LAYOUT;
    return Array.from({ length: resultCount }, (_, at) => (layouts + at * ARRAY_BYTES) / 4)
      .flatMap(first => described.map(field => heap.words[first + field]));
  }),

  emit: frame => withFrame(frame, (reader, arena) => {
    const { call } = readCall(reader);
    const grid = reader.grid();
    return takeText(arena.made(c.weft_kernel_emit(...call, grid, reader.text(), arena.out, arena.error)));
  }),

  explain: handle => Arena.use(arena => {
    const { kind, address } = slotAt(handle.number, 'kernel', 'plan');
    const explain = kind === 'plan' ? c.weft_plan_explain : c.weft_kernel_explain;
    return takeText(arena.made(explain(address, arena.out, arena.error)));
  }),
});

module.exports = { calls, deviceOf, readCall, reductionLayout, withCurrentDevice, withFrame };
