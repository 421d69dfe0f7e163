// Implements the engine interface over the WebAssembly build, for browsers and for Node where no addon fits.
'use strict';

const { elementTypeOf } = require('../../base/element-types');
const { Arena, failure } = require('./arena');
const { calls, deviceOf, readCall, reductionLayout, withFrame } = require('./calls');
const { openDevice } = require('./devices');
const { Reader } = require('./frame-reader');
const { glImports } = require('./gl-imports');
const { c, instantiate, textAt, viewAt } = require('./instance');
const { scriptImports } = require('./scripts');
const { Handle, fill, slotAt } = require('./slots');
const { Tasks } = require('./tasks');
const { pictureImports } = require('./uploads');

/** @import { Engine } from '../types' */
/** @import { Host } from './types' */

/** @param {Uint8Array} binary */
function compile(binary) {
  try {
    return new WebAssembly.Module(/** @type {BufferSource} */ (binary));
  } catch (error) {
    throw failure('DEVICE', `Weft's WebAssembly cannot be compiled here. A Content Security Policy must allow ` +
    `'wasm-unsafe-eval'. ${error}`);
  }
}

/**
 * Creates the engine. It must be called only once, because there is one WebAssembly instance.
 * @param {Host} host
 * @returns {Engine}
 */
function createEngine(host) {
  const tasks = new Tasks(host);
  /** @type {string[]} Warnings are queued, because none of the program's script may run while C does. */
  const warnings = [];
  const passOnWarnings = () => warnings.splice(0).forEach(message => host.warn(message));

  const load = () => c.malloc ?? instantiate(compile(host.readBinary()), host.codecs, {
    gl: glImports,
    picture: pictureImports,
    script: scriptImports,
    engine: {
      /** @type {(user: number, message: number) => unknown} */
      warn: (_user, message) => warnings.push(textAt(message)),
      /** @type {(user: number, fraction: number) => boolean} */
      progress: (_user, fraction) => (tasks.fraction = fraction, true),
    },
  });

  /**
   * @param {Reader} reader
   * @param {Arena} arena
   * @param {boolean} isWatched
   */
  function submitTask(reader, arena, isWatched) {
    const { target, call, resultCount } = readCall(reader);
    const results = reader.results(resultCount);
    const [listen, submit] = target.kind === 'plan'
      ? [c.weft_plan_on_progress, c.weft_plan_submit]
      : [c.weft_kernel_on_progress, c.weft_kernel_submit];
    listen(target.address, isWatched ? c.weft_web_progress_handler() : 0, 0);
    const status = submit(...call, results, resultCount, tasks.queue, arena.out, arena.error);
    listen(target.address, 0, 0);
    const address = arena.made(status);
    reader.keepBuffers(tasks.count + 1);
    return { address, glDevice: deviceOf(target).screen?.glDevice ?? null };
  }

  return {
    ...calls,
    isInBrowser: host.isInBrowser,
    warn: host.warn,
    createHandle: () => new Handle(),
    empty: handle => fill(slotAt(handle.number)),
    referWeakly: target => new WeakRef(target),
    allocate: bytes => new ArrayBuffer(bytes),
    compileCount: () => Number(c.weft_compile_count?.() ?? 0),
    listDevices: () => [...host.isInBrowser ? ['gl'] : [], 'cpu', 'interpreter'],
    describeDevice: device => textAt(c.weft_device_description(deviceOf(slotAt(device.number)).address)),
    inOrder: (finish, watcher) => tasks.completions.add(null, finish, watcher),

    openDevice(name) {
      load();
      return openDevice(name ?? host.defaultDevice, host.isInBrowser);
    },

    reductionLayout(collective, sizes, precision) {
      load();
      return reductionLayout(collective, sizes, precision);
    },

    waitForDevice: device => Arena.use(arena => {
      arena.check(c.weft_device_wait(deviceOf(slotAt(device.number)).address, arena.error));
    }),

    readBuffer: (buffer, target) => Arena.use(arena => {
      const { address, writer, bytes } = slotAt(buffer.number, 'buffer');
      const data = arena.take(bytes);
      tasks.waitFor(writer);
      arena.check(c.weft_buffer_read(address, data, target.byteLength, arena.error));
      target.set(viewAt(elementTypeOf(target).element, data, bytes / target.BYTES_PER_ELEMENT));
    }),

    whenReadable(buffer, finish) {
      const fenced = slotAt(buffer.number).device?.screen?.glDevice ?? null;
      return tasks.add({ address: 0, fenced }, finish);
    },

    run(frame) {
      withFrame(frame, (reader, arena) => {
        const { target, call, resultCount } = readCall(reader);
        const results = reader.results(resultCount);
        tasks.waitFor(Math.max(reader.writer, target.writer));
        arena.check(c.weft_kernel_run_map(...call, results, resultCount, arena.error));
        reader.keepBuffers(0);
        reader.copyResults();
      });
      passOnWarnings();
    },

    submit(frame, _results, finish, watcher, isReadAtOnce) {
      const arena = new Arena(); // The arena holds the results until the task is finished.
      const reader = new Reader(frame, arena);
      /** @param {(error: number) => number} finishTask */
      const end = finishTask => {
        try {
          arena.check(finishTask(arena.error));
          reader.copyResults();
        } finally {
          arena.release();
        }
        passOnWarnings();
      };
      try {
        const { address, glDevice } = submitTask(reader, arena, Boolean(watcher.onProgress));
        return tasks.add({ address, fenced: isReadAtOnce ? glDevice : null, end }, finish, watcher);
      } catch (error) {
        arena.release();
        throw error;
      }
    },
  };
}

module.exports = { createEngine };
