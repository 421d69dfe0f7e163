// Tests the CPU device in a page and in a worker, with cross-origin isolation and without.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const { GPU } = require('weft-gpu');
const { heavyWork } = require('../../api-js/heavy-work');
const { FLAG, flagOn, frameWith, nextEvent, shown } = require('./support');

const hasThreads = crossOriginIsolated && navigator.hardwareConcurrency > 1;
const NEEDS_THREADS = { skip: !hasThreads && 'the page is not isolated, or the machine has one core' };

/** Has a realm's workers say when they first run a kernel. It is also run as text. */
function watchWorkers(realm) {
  const watched = { workers: [], helped: 0 };
  realm.Blob = class extends realm.Blob {
    constructor([script], options) {
      super([script.replace('serials[first] = serial;', '$& postMessage(null);')], options);
    }
  };
  realm.Worker = class extends realm.Worker {
    constructor(...values) {
      super(...values);
      this.onmessage = () => watched.helped++;
      watched.workers.push(this);
    }
  };
  return watched;
}

/** Repeats the work until a worker has taken part, and returns whether it was always right. */
async function isRightWhenHelped(work, watched) {
  while (watched.helped === 0) {
    if (!work()) return false;
    await new Promise(resolve => setTimeout(resolve));
  }
  return true;
}

test('the default mode shows a picture that the CPU has computed', () => {
  const kernel = flagOn();
  kernel();
  assert.deepEqual([kernel.device, shown(kernel.canvas)], ['cpu', FLAG]);
  assert.match(kernel.fallbackReason, /small/);
});

test('the device says how many threads it has, and why', () => {
  const { description } = GPU.listDevices().find(({ name }) => name === 'cpu');
  assert.match(description, crossOriginIsolated ? /^WebAssembly.* threads?$/ : /1 thread; .*cross-origin isolated/);
});

test('a long call is right before any worker can start, and has workers only under isolation', async () => {
  const realm = await frameWith('');
  const { workers } = watchWorkers(realm);
  assert.deepEqual([heavyWork(realm.GPU)(), workers.length > 0], [true, hasThreads]);
});

test('workers help a synchronous call in the page, and are not missed when they end', NEEDS_THREADS, async () => {
  const realm = await frameWith('');
  const [watched, work] = [watchWorkers(realm), heavyWork(realm.GPU)];
  assert.ok(await isRightWhenHelped(work, watched));
  for (const worker of watched.workers) worker.terminate();
  // Chromium lets a busy worker go on for two seconds.
  for (const end = performance.now() + 2500; performance.now() < end;) {
    assert.ok(work());
    await new Promise(resolve => setTimeout(resolve, 100));
  }
});

test('workers help a call in a worker', NEEDS_THREADS, async () => {
  const text = `importScripts('${origin}/dist/weft.js');
    (${isRightWhenHelped})((${heavyWork})(GPU), (${watchWorkers})(self)).then(postMessage);`;
  const worker = new Worker(URL.createObjectURL(new Blob([text], { type: 'text/javascript' })));
  assert.equal((await nextEvent(worker, 'message')).data, true);
  worker.terminate();
});

test('a Content Security Policy that forbids workers costs only speed', NEEDS_THREADS, async () => {
  const realm = await frameWith('<meta http-equiv="Content-Security-Policy" content="worker-src \'none\'">');
  const [watched, work] = [watchWorkers(realm), heavyWork(realm.GPU)];
  const refused = nextEvent(realm, 'securitypolicyviolation');
  assert.ok(work());
  await refused;
  assert.deepEqual([work(), await heavyWork(realm.GPU, { asyncMode: true })(), watched.helped], [true, true, 0]);
});
