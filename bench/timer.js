// Makes and times the calls of one workload, in Node or in a page.
'use strict';

const { ASYNC_WORKLOADS, WORKLOADS } = require('./workloads');
const { COLLECTIVES } = require('./workloads/collectives');
const { restartRandom } = require('./workloads/data');
const { IRREGULAR, spelled } = require('./workloads/irregular');
const { PROGRAMS } = require('./workloads/programs');
const { RECORDS } = require('./workloads/records');

/** @import { Runner } from './runner' */
/** @import { Workload } from './workloads' */

/**
 * @typedef {object} Timer
 * @property {number} firstMs The time to the first result.
 * @property {() => Promise<{ ms: number, spentMs: number }>} takeTurn Calls repeatedly for one turn, and at least once.
 *   It returns the time of the fastest call, and that of the whole turn.
 * @property {(count: number) => Promise<number>} takeMean Returns the mean time of at least `count` calls,
 *   without the slowest tenth.
 * @property {() => Promise<{ numbers: Float32Array, remark?: string }>} result Returns the latest call's result.
 */

// A turn is short, so that the turns of one round meet the same load on the machine.
const TURN_MS = 100;

// A mean is of at least this much time.
const MEAN_MS = 500;

// Until V8 has collected a few large results, each new one takes memory that was never touched. In a virtual machine
// that makes the first calls several times as slow, so a workload whose result has more numbers than this warms up.
const LARGE_RESULT = { numbers: 2 ** 22, warmUpMs: 400 };

/**
 * @param {any} result Arrays, nested to any depth.
 * @returns {ArrayLike<number>[]}
 */
const rowsOf = result => (typeof result[0] === 'number' ? [result] : result.flatMap(rowsOf));

/** @param {unknown} result */
function flatten(result) {
  const rows = rowsOf(result);
  const numbers = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, index) => numbers.set(row, index * row.length));
  return numbers;
}

/**
 * Returns the mean time of `count` calls, each until the caller has its result, and the last result.
 * @param {Runner['call']} call
 * @param {unknown[]} args
 * @param {number} count
 */
async function sample(call, args, count) {
  const start = performance.now();
  let result;
  for (let i = 0; i < count; i++) {
    result = call(...args);
    if (result instanceof Promise) result = await result;
  }
  return { ms: (performance.now() - start) / count, result };
}

/**
 * Loads the library, makes the first call, and warms up if the workload needs it.
 * @param {string} workloadName
 * @param {(workload: Workload) => Runner} load
 * @param {number} [spellingIndex]
 * @returns {Promise<Timer>}
 */
async function startTimer(workloadName, load, spellingIndex) {
  const named = [...WORKLOADS, ...ASYNC_WORKLOADS, ...COLLECTIVES, ...IRREGULAR, ...PROGRAMS, ...RECORDS]
    .find(({ name }) => name === workloadName);
  restartRandom();
  const made = named.makeArguments();
  const { args, ...workload } = spelled(named, named.spellings?.[spellingIndex], made);

  const beforeLoading = performance.now();
  const { call, remark } = load(workload);
  const firstStart = workload.isFirstCall ? performance.now() : beforeLoading;
  let latest = await sample(call, args, 1);
  const firstMs = performance.now() - firstStart;

  /** @param {number} durationMs */
  async function callFor(durationMs) {
    const start = performance.now();
    let ms = Infinity;
    do {
      latest = await sample(call, args, workload.callsPerSample ?? 1);
      ms = Math.min(ms, latest.ms);
    } while (performance.now() - start < durationMs);
    return { ms, spentMs: performance.now() - start };
  }

  const rows = rowsOf(latest.result);
  const warmUpMs = rows.length * rows[0].length > LARGE_RESULT.numbers ? LARGE_RESULT.warmUpMs : workload.warmUpMs;
  if (warmUpMs && !workload.isColdStart) await callFor(warmUpMs);
  return {
    firstMs,
    takeTurn: () => callFor(TURN_MS),
    async takeMean(count) {
      const times = [];
      // The date is real even where the clock is a modelled one.
      for (const end = Date.now() + MEAN_MS; times.length < count || Date.now() < end;) {
        times.push((await sample(call, args, workload.callsPerSample ?? 1)).ms);
      }
      const kept = times.sort((a, b) => a - b).slice(0, Math.ceil(0.9 * times.length));
      return kept.reduce((sum, ms) => sum + ms) / kept.length;
    },
    result: async () => ({ numbers: flatten(latest.result), remark: remark?.() }),
  };
}

module.exports = { startTimer };
