// This is the child process in which one column runs one workload. It sends its process id, and then answers the
// requests of child.js by calling the timer's method of the same name.
'use strict';

const { intrinsicsOf } = require('./intrinsics');
const { loadBrain } = require('./load-brain');
const { runnerOf, trainerOf } = require('./runner');
const { startTimer } = require('./timer');

/** @import { Setup } from './columns' */
/** @import { Workload } from './workloads' */

/**
 * @param {Setup} setup
 * @param {Workload} workload
 */
function load(setup, workload) {
  if (setup.opensGpu) new (require(setup.library).GPU)({ device: 'gpu' }).createKernel(() => 0, { output: [1] })();
  if (setup.isIntrinsics) return intrinsicsOf(workload);
  const train = setup.isPlain ? workload.trainPlainly : workload.train;
  if (train) return trainerOf(train, loadBrain(setup.packages, setup.library, setup.mode));
  return setup.isPlain ? { call: workload.plain } : runnerOf(require(setup.library).GPU, workload, setup);
}

/** @type {any} */
let timer;

/** @param {{ workloadName: string, setup: Setup }} job */
async function start({ workloadName, setup }) {
  timer = await (setup.script
    ? require('./browser').startTimerInPage(workloadName, setup)
    : startTimer(workloadName, workload => load(setup, workload), setup.spelling));
  return timer.firstMs;
}

process.on('message', (/** @type {any} */ { name, argument }) => {
  (name === 'start' ? start(argument) : timer[name](argument))
    .then(value => ({ value }), error => ({ error: String(error?.message ?? error) }))
    .then(answer => process.send(answer));
});

process.on('disconnect', async () => {
  await timer?.close?.();
  process.exit(); // gpu.js's worker threads would keep the process alive.
});

process.send({ value: process.pid });
