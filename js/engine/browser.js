// Creates the engine for a page or a worker. The bundles in dist/ have this file in the place of node.js.
'use strict';

const { inflateSync } = require('fflate');

const { createEngine } = require('./web/engine');

/** @type {MessageChannel | undefined} */
let channel;

module.exports = createEngine({
  isInBrowser: true,
  defaultDevice: null,
  codecs: globalThis,

  readBinary() {
    // @ts-expect-error: The bundler puts the WebAssembly here, deflated and in base 64.
    const letters = atob(WEFT_BINARY); // eslint-disable-line no-undef
    return inflateSync(new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at)));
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
