// Creates the engine for a page or a worker. The bundles in dist/ have this file in the place of node.js.
'use strict';

const { inflateSync } = require('fflate');

const { createEngine } = require('./web/engine');

const isIsolated = Boolean(globalThis.crossOriginIsolated);

/** @type {MessageChannel | undefined} */
let channel;
let hasWorkerFailed = false;

module.exports = createEngine({
  isInBrowser: true,
  defaultDevice: null,
  codecs: globalThis,
  allocate: bytes => new ArrayBuffer(bytes),
  environment: [],
  remark: isIsolated ? '' : 'threads need a page that is cross-origin isolated',
  coreCount: isIsolated ? navigator.hardwareConcurrency : 1,
  mayBlock: 'DedicatedWorkerGlobalScope' in globalThis,

  webGpu: {
    whyAbsent: () => (/** @type {any} */ (navigator).gpu
      ? null
      : 'This browser has no WebGPU, or the page is not from https or localhost'),
    load: () => /** @type {any} */ (navigator).gpu,
  },

  readBinary() {
    // @ts-expect-error: The bundler puts the WebAssembly here, deflated and in base 64.
    const letters = atob(WEFT_BINARY); // eslint-disable-line no-undef
    const packed = new Uint8Array(letters.length);
    for (let at = 0; at < packed.length; at++) packed[at] = letters.charCodeAt(at); // `map` takes five times as long.
    // @ts-expect-error: The bundler puts its size here, which spares the growing of a buffer.
    return inflateSync(packed, { out: new Uint8Array(WEFT_BINARY_BYTES) }); // eslint-disable-line no-undef
  },

  // A Content Security Policy that forbids a worker says so only by an event. Trying again would repeat its report.
  startWorker(text, data, onEnd) {
    if (hasWorkerFailed) throw new Error('a worker has failed to start');
    const script = new Blob([`onmessage = event => (${text})(event.data)`], { type: 'text/javascript' });
    const worker = new globalThis.Worker(URL.createObjectURL(script), { name: 'Weft' });
    worker.onerror = event => {
      event.preventDefault();
      hasWorkerFailed = true;
      onEnd();
    };
    worker.postMessage(data);
    return worker;
  },

  // eslint-disable-next-line no-console -- A page has no other place for it.
  warn: message => console.warn(`Weft: ${message}`),

  // A message is used because a timer would take 4 ms, or a second in a hidden tab.
  defer(action) {
    channel ??= new MessageChannel();
    channel.port1.onmessage = action;
    channel.port2.postMessage(null);
  },
});
