// Makes WebGPU the default device of a process, for synchronous calls too, so that the API's tests run on it as they
// are. The recordings are played in a worker, for which this thread waits. A test that needs float64 is skipped.
// Usage: node --require ./tests/webgpu/blocking.js tests/api-js/TOPIC.test.js
'use strict';

require('./dawn');

const { MessageChannel, Worker, isMainThread, receiveMessageOnPort, workerData } = require('node:worker_threads');

const links = require('../../js/engine/webgpu/link');

const CONTENTS = 0;

// This ends a submission that stands for a synchronous call, before it has made a promise.
const RAN = Symbol('the call has run');

function serve({ port, flag }) {
  const link = new links.Link({
    open: () => ({}),
    noteAdapter() {},
    readPart: ({ parts }, part) => parts[part],
    readText: ({ parts }, part) => Buffer.from(parts[part]).toString(),
    fillPart: ({ filled }, part, bytes) => filled.push([part, bytes.slice()]),
    end({ filled }, ending) {
      port.postMessage({ filled, ending });
      Atomics.store(flag, 0, 1);
      Atomics.notify(flag, 0);
    },
  }, require('../../js/engine/webgpu/dawn'));
  port.on('message', parts => {
    const task = { parts, filled: [] };
    link.play({ task, isWatched: false, onChange() {}, receive: bytes => task.filled.push([-1, bytes.slice()]) });
  });
}

class BlockingLink {
  /** Whether the call in hand is synchronous, so that its error is thrown. */
  isRunning = false;
  #port;
  #channel = new MessageChannel();
  #flag = new Int32Array(new SharedArrayBuffer(4));

  constructor(port) {
    this.#port = port;
    this.device = port.open();
    const data = { port: this.#channel.port2, flag: this.#flag, isPlayer: true };
    new Worker(__filename, { workerData: data, transferList: [data.port], execArgv: [] }).unref();
    BlockingLink.only = this;
  }

  submit(task, _watcher, onChange) {
    this.#play(task);
    if (this.isRunning) {
      this.#port.finish(task);
      throw RAN;
    }
    let isDone = false;
    setImmediate(() => onChange(isDone = true));
    return { isDone: () => isDone, progress: () => 0, stop() {} };
  }

  holds(buffer) {
    return this.#port.holds(buffer);
  }

  read(buffer, target) {
    const task = this.#port.request(this.device, buffer, CONTENTS);
    const bytes = this.#play(task);
    this.#port.finish(task);
    new Uint8Array(target.buffer, target.byteOffset, target.byteLength).set(bytes.subarray(0, target.byteLength));
  }

  #play(task) {
    const parts = [];
    while (parts.length <= 2 || parts.at(-1).length > 0) {
      parts.push(Uint8Array.from(this.#port.readPart(task, parts.length)));
    }
    Atomics.store(this.#flag, 0, 0);
    this.#channel.port1.postMessage(parts);
    // The notice of the task before may come late, and end this wait too soon.
    while (Atomics.load(this.#flag, 0) === 0) Atomics.wait(this.#flag, 0, 0);
    const { filled, ending } = receiveMessageOnPort(this.#channel.port1).message;
    for (const [part, bytes] of filled) if (part >= 0) this.#port.fillPart(task, part, bytes);
    this.#port.end(task, ending);
    return filled.find(([part]) => part < 0)?.[1];
  }
}

/** Submitting adds a field to a frame. That of a repeated call is used again, so it must keep its length. */
function withSpareField(frame) {
  const { target, length, fields } = frame;
  return length < fields.length ? { ...frame, target, addCount: count => void (fields[length] = count) } : frame;
}

function replaceDefaultDevice() {
  links.Link = BlockingLink;
  const engine = require('../../js/engine');
  engine.openWebGpu(null);
  const link = BlockingLink.only;
  const own = { ...engine };
  const madeOnWebGpu = new WeakSet();
  const isOnWebGpu = handle => madeOnWebGpu.has(handle) || handle.device === link.device;
  for (const name of ['createKernel', 'createPrimitive', 'createPlan']) {
    engine[name] = (device, ...rest) => {
      const handle = own[name](device, ...rest);
      if (device === link.device) madeOnWebGpu.add(handle);
      return handle;
    };
  }
  engine.openDevice = name => (name === null || name === 'webgpu' ? link.device : own.openDevice(name));
  engine.readBuffer = (buffer, target) =>
    (link.holds(buffer) ? link.read(buffer, target) : own.readBuffer(buffer, target));
  engine.submit = (frame, ...rest) => {
    const { target } = frame;
    try {
      target.link = isOnWebGpu(target) ? link : undefined;
      return own.submit(frame, ...rest);
    } finally {
      target.link = undefined;
    }
  };
  engine.run = frame => {
    if (!isOnWebGpu(frame.target)) return own.run(frame);
    link.isRunning = true;
    try {
      engine.submit(withSpareField(frame), frame, () => {}, {});
    } catch (error) {
      if (error !== RAN) throw error;
    } finally {
      link.isRunning = false;
    }
  };
}

function skipWhatNeedsFloat64() {
  const runner = require('node:test');
  const lenient = body => async context => {
    try {
      await body(context);
    } catch (error) {
      if (!/has no float64|needs float64, which the device/.test(error.message)) throw error;
      context.skip('it needs float64');
    }
  };
  for (const name of ['test', 'it']) {
    const original = runner[name];
    runner[name] = (...values) => original(...values.slice(0, -1), lenient(values.at(-1)));
  }
}

if (isMainThread) {
  process.env.TEST_DEVICE = 'webgpu';
  replaceDefaultDevice();
  skipWhatNeedsFloat64();
} else if (workerData?.isPlayer) {
  serve(workerData);
}
