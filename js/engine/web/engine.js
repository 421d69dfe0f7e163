// Implements the engine interface over the WebAssembly build, for browsers and for Node where no addon fits.
'use strict';

const { elementTypeOf } = require('../../base/element-types');
const { printLines } = require('../print');
const { Arena, failure } = require('./arena');
const { calls, deviceOf, readCall, reductionLayout, withCurrentDevice, withFrame } = require('./calls');
const { enter, openDevice, screenImports } = require('./devices');
const { Reader } = require('./frame-reader');
const { glImports } = require('./gl-imports');
const { c, copyArray, instantiate, textAt, viewAt } = require('./instance');
const { kernelImports } = require('./kernels');
const { Handle, fill, slotAt } = require('./slots');
const { Tasks } = require('./tasks');
const { pictureImports } = require('./uploads');
const { createWebGpu } = require('./webgpu');
const { workerImports } = require('./workers');

/** @import { Engine } from '../types' */
/** @import { Host } from './host' */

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
  /** @type {string[]} The lines of logs are queued for the same reason. */
  const lines = [];

  const webGpu = createWebGpu(host, tasks, passOnWarnings);

  const load = () => c.malloc ?? instantiate(host, compile, {
    gl: glImports,
    screen: screenImports,
    webgpu: webGpu.imports,
    picture: pictureImports,
    kernels: kernelImports,
    workers: workerImports(host),
    engine: {
      /** @type {(user: number, message: number) => unknown} */
      warn: (_user, message) => warnings.push(textAt(message)),
      /** @type {(user: number, line: number) => unknown} */
      log: (_user, line) => lines.push(textAt(line)),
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
    const isRecorded = Boolean(c.weft_webgpu_has_task(address));
    if (isRecorded) {
      tasks.waitFor(Math.max(reader.writer, target.writer));
      c.weft_webgpu_record(address);
    }
    reader.keepBuffers(isRecorded ? 0 : tasks.count + 1);
    // The next call can then overwrite a result in place.
    if (isRecorded) arena.releaseBuffers();
    const glDevice = (c.weft_web_task_uses_gpu(address) && deviceOf(target).screen?.find(false)) || null;
    return { address, glDevice, isRecorded };
  }

  /**
   * @param {Reader} reader
   * @param {Arena} arena
   */
  function runCall(reader, arena) {
    const target = withCurrentDevice(reader.slot('kernel', 'plan'));
    const { values, count } = reader.items();
    const resultCount = reader.count();
    const results = reader.results(resultCount);
    tasks.waitFor(Math.max(reader.writer, target.writer));
    const run = target.kind === 'plan' ? c.weft_plan_run : c.weft_kernel_run_map;
    arena.check(run(target.address, values, count, results, resultCount, arena.error));
    reader.keepBuffers(0);
    reader.written?.copyBack();
    reader.copyResults();
  }

  return {
    ...calls,
    isInBrowser: host.isInBrowser,
    copiesArrays: true,
    warn: host.warn,
    createHandle: () => new Handle(),
    empty: handle => fill(slotAt(handle.number)),
    referWeakly: target => new WeakRef(target),
    allocate: host.allocate,
    compileCount: () => Number(c.weft_compile_count?.() ?? 0),
    listDevices: () => [...host.isInBrowser ? ['gl'] : [], 'cpu', 'interpreter'],
    describeDevice: device => textAt(c.weft_device_description(deviceOf(slotAt(device.number)).address)),
    inOrder: (finish, watcher) => tasks.completions.add(null, finish, watcher),

    openDevice(name) {
      load();
      return openDevice(name ?? host.defaultDevice, host.isInBrowser);
    },

    openWebGpu(gpuDevice) {
      load();
      return webGpu.links.to(gpuDevice).device;
    },

    whyNoWebGpu: host.webGpu.whyAbsent,

    reductionLayout(collective, sizes, precision) {
      load();
      return reductionLayout(collective, sizes, precision);
    },

    waitForDevice: device => Arena.use(arena => {
      arena.check(c.weft_device_wait(enter(deviceOf(slotAt(device.number))), arena.error));
    }),

    readBuffer: (buffer, target) => Arena.use(arena => {
      const { address, writer, bytes } = slotAt(buffer.number, 'buffer');
      const data = arena.take(bytes);
      tasks.waitFor(writer);
      arena.check(c.weft_buffer_read(address, data, target.byteLength, arena.error));
      copyArray(target, viewAt(elementTypeOf(target).element, data, bytes / target.BYTES_PER_ELEMENT));
    }),

    whenReadable(buffer, finish) {
      return tasks.add({
        address: 0,
        get fenced() {
          const { address, device } = slotAt(buffer.number);
          return (address && c.weft_web_is_on_gpu(address) && device?.screen?.find(false)) || null;
        },
      }, finish);
    },

    run(frame) {
      try {
        withFrame(frame, runCall);
      } finally {
        if (lines.length > 0) printLines(lines.splice(0));
      }
      if (warnings.length > 0) passOnWarnings();
    },

    submit(frame, _results, finish, watcher, isReadAtOnce) {
      const reader = Reader.acquire(frame); // It holds the results until the task is finished.
      const { arena } = reader;
      /** @param {(error: number) => number} finishTask */
      const end = finishTask => {
        try {
          arena.check(finishTask(arena.error));
          reader.copyResults();
        } finally {
          reader.release();
          printLines(lines.splice(0));
        }
        passOnWarnings();
      };
      try {
        const { address, glDevice, isRecorded } = submitTask(reader, arena, Boolean(watcher.onProgress));
        if (!isRecorded) return tasks.add({ address, fenced: isReadAtOnce ? glDevice : null, end }, finish, watcher);
        const { completions } = tasks;
        const work = (frame.target.link ?? webGpu.links.to(null)).submit(address, watcher, () => completions.settle());
        const finishTask = () => end(error => c.weft_task_finish(address, error));
        return completions.add(reader, finish, watcher, { ...work, finish: finishTask });
      } catch (error) {
        reader.release();
        throw error;
      }
    },
  };
}

module.exports = { createEngine };
