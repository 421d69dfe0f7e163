// Provides the functions of src/runtime/api/webgpu.h over the WebAssembly build, in which a task is an address, and
// offers WebGPU to the automatic device.
'use strict';

const { Links } = require('../webgpu/links');
const { Arena } = require('./arena');
const { c, heap, instance, textOf } = require('./instance');
const { Handle, slotAt } = require('./slots');

/** @import { Handle as AnyHandle } from '../types' */
/** @import { Job, Port } from '../webgpu/types' */
/** @import { Host } from './host' */
/** @import { Tasks } from './tasks' */

// These are the answers of `find` that src/web/devices.c knows, besides the address of a device.
const [NOT_OPENED, NOT_OFFERED] = [0, 1];

const SLICE_MILLISECONDS = 8;

/** @type {(device: AnyHandle) => number} */
const addressOf = device => slotAt(device.number, 'device').device?.address ?? 0;

/** @type {Port['readPart']} */
function readPart(task, part) {
  const start = c.weft_webgpu_part_data(task, part);
  return heap.bytes.subarray(start, start + c.weft_webgpu_part_bytes(task, part));
}

/**
 * Runs on the CPU a task that WebGPU has failed. It writes no buffer, so no other task waits for it.
 * @param {number} task
 * @param {Job} job
 */
async function runAgain(task, job) {
  do {
    await new Promise(resolve => setTimeout(resolve));
    if (job.isStopped) c.weft_task_stop(task);
  } while (!c.weft_web_advance_task(task, SLICE_MILLISECONDS));
}

/**
 * @param {Host} host
 * @param {Tasks} tasks
 * @param {() => void} passOnWarnings
 * @returns {Port}
 */
function createPort(host, tasks, passOnWarnings) {
  return {
    open: () => Arena.use(arena =>
      new Handle({ kind: 'device', device: { address: arena.made(c.weft_webgpu_open(arena.out, arena.error)) } })),

    noteAdapter: (device, limits, description) =>
      Arena.use(arena => c.weft_webgpu_note_adapter(addressOf(device), ...limits, arena.text(description))),

    noteLoss: device => c.weft_webgpu_note_loss(addressOf(device)),

    importBuffer: (device, buffer) => Arena.use(arena =>
      arena.made(c.weft_webgpu_import(addressOf(device), slotAt(buffer.number).address, arena.out, arena.error))),

    holds(buffer) {
      const { address, writer } = slotAt(buffer.number, 'buffer');
      return tasks.isDone(writer) && Boolean(c.weft_webgpu_holds(address));
    },

    request: (device, buffer, wish) => Arena.use(arena => {
      const { address, writer } = slotAt(buffer.number);
      tasks.waitFor(writer);
      return arena.made(c.weft_webgpu_request(addressOf(device), address, wish, arena.out, arena.error));
    }),

    // Dawn refuses to upload from shared memory.
    readPart: (task, part) =>
      (instance.isShared && !host.isInBrowser ? readPart(task, part).slice() : readPart(task, part)),
    readText: (task, part) => textOf(readPart(task, part)),

    fillPart(task, part, bytes) {
      const target = readPart(task, part);
      target.set(bytes.subarray(0, target.length));
    },

    end(task, { numbers, message }, job) {
      const isDone = Arena.use(arena => c.weft_webgpu_end(task, arena.words([...numbers, arena.text(message)])));
      return isDone ? undefined : runAgain(task, job);
    },

    finish(task) {
      Arena.use(arena => arena.check(c.weft_task_finish(task, arena.error)));
      passOnWarnings();
    },
  };
}

/**
 * @param {Host} host
 * @param {Tasks} tasks
 * @param {() => void} passOnWarnings
 */
function createWebGpu(host, tasks, passOnWarnings) {
  const provider = host.webGpu;
  const links = new Links(createPort(host, tasks, passOnWarnings), provider);
  /** @type {boolean | undefined} */
  let isPresent;

  // C is running, so the link is made afterwards.
  const open = () => Promise.resolve().then(() => links.to(null).open()).catch(() => {});

  /**
   * A call is recorded as it is made, which it could not be if it read what a task has yet to write.
   * @param {boolean} mayOpen
   */
  function find(mayOpen) {
    const { own } = links;
    if (own?.session) return tasks.isDone(tasks.count) ? addressOf(own.device) : NOT_OFFERED;
    if (own?.refusal || isPresent === false) return NOT_OFFERED;
    if (mayOpen && (isPresent ??= !provider.whyAbsent())) open();
    return NOT_OPENED;
  }

  return { links, imports: { find } };
}

module.exports = { createWebGpu };
