// Provides what the tests of WebGPU share, in Node and in a page.
'use strict';

const { isInBrowser, plain } = require('../api-js/support');

if (!isInBrowser) require('./dawn');

const { GPU, WebGPUContext } = require('weft-gpu');

const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [1, 4, 8, 128];

const makeKernel = (source, output, settings) =>
  new GPU({ mode: 'webgpu' }).createKernel(source, { output, ...settings });

/** Returns a kernel's result as plain arrays, and the same from the CPU. */
function onBoth(source, settings, ...args) {
  const run = async mode => plain(await new GPU({ mode }).createKernel(source, settings)(...args));
  return Promise.all([run('webgpu'), run('native')]);
}

/** Returns a new device with the default limits, as a program would have. */
async function ownDevice() {
  const gpu = isInBrowser ? navigator.gpu : await require('../../js/engine/webgpu/dawn').load();
  return (await gpu.requestAdapter()).requestDevice();
}

function bufferOf(device, data) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

async function readBuffer(device, buffer) {
  const staging = device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(MAP_READ);
  return Array.from(new Float32Array(staging.getMappedRange()));
}

/**
 * Runs an action while a method of the shared device, or of its queue, is replaced. Returns how often it was called.
 */
async function replacing(path, replacement, action) {
  const { device } = await WebGPUContext.acquire();
  const [owner, name] = path.startsWith('queue.') ? [device.queue, path.slice(6)] : [device, path];
  const prototype = Object.getPrototypeOf(owner), original = prototype[name];
  let count = 0;
  prototype[name] = function (...values) {
    count++;
    return replacement(original.bind(this), ...values);
  };
  try {
    await action();
    return count;
  } finally {
    prototype[name] = original;
  }
}

const countCalls = (path, action) => replacing(path, (original, ...values) => original(...values), action);

module.exports = { bufferOf, countCalls, makeKernel, onBoth, ownDevice, readBuffer, replacing };
