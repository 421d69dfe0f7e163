// Writes the workloads as the C data that job.h declares.
// Usage: node write-jobs.js FILE
'use strict';

const fs = require('node:fs');
const { WORKLOADS } = require('../workloads');
const { randomArray, rows } = require('../workloads/data');
const { sweep } = require('../workloads/stencil').stencilPipeline;
const { saxpy } = require('../workloads/streaming');
const { record } = require('./record');

/** @import { Workload } from '../workloads' */
/** @import { Kernel, Recording, Step } from './record' */

/** @type {Workload} */
const SAXPY_TEXTURE = {
  ...saxpy,
  name: 'saxpy-texture',
  title: `${saxpy.title}, into a texture`,
  settings: { ...saxpy.settings, pipeline: true },
};

const LARGE = 4096;

/** @type {Workload} */
const LARGE_PRODUCT = {
  name: 'matmul-large',
  title: `Matrix product, ${LARGE}², rows`,
  // Only the shapes and the range are recorded, so one row serves for all.
  makeArguments: () => rows(2, () => Array(LARGE).fill(randomArray(LARGE))),
  settings: { output: [LARGE, LARGE], constants: { size: LARGE } },
  tolerance: 0.03,
  kernel: function (a, b) {
    let sum = 0;
    for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
    return sum;
  },
};

/** @type {Workload} */
const LARGE_STENCIL = {
  name: 'stencil-large',
  title: `Stencil, ${LARGE}², 256 sweeps, pipeline`,
  makeArguments: () => [Array(LARGE).fill(randomArray(LARGE))],
  tolerance: 2e-5,
  program(gpu) {
    const step = gpu.createKernel(sweep, { output: [LARGE, LARGE], constants: { last: LARGE - 1 } });
    return gpu.createPipeline((/** @type {unknown} */ plate) => rows(256, () => plate = step(plate)).at(-1));
  },
};

const quote = JSON.stringify;

/** @param {Record<string, unknown>} fields Fields that are undefined are left out. */
function struct(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `{${given.map(([name, value]) => `.${name} = ${value}`).join(', ')}}`;
}

/**
 * Returns the two fields that hold a list: its count and its items.
 * @param {string} name The list's name in the singular, which is also its items' type after `bench_`.
 * @param {string[]} items
 */
function list(name, items) {
  if (items.length === 0) return {};
  return { [`${name}_count`]: items.length, [`${name}s`]: `(const bench_${name}[]){\n${items.join(',\n')}}` };
}

/** @param {number[]} sizes The sizes, from x to z. */
const shape = sizes => struct({ rank: sizes.length, size: `{${[...sizes, 1, 1].slice(0, 3)}}` });

/** @type {(array: any) => number[]} */
const sizesOf = array => (typeof array === 'number' ? [] : [...sizesOf(array[0]), array.length]);

/** @param {any} value */
function argument(value) {
  if (typeof value === 'number') return struct({ low: value, high: value });
  let low = Infinity, high = -Infinity, isWhole = true, isSorted = true;
  for (const row of new Set([value].flat(sizesOf(value).length - 1))) {
    for (let i = 0; i < row.length; i++) {
      isWhole &&= Number.isInteger(row[i]);
      isSorted &&= row[i] >= high;
      low = Math.min(low, row[i]);
      high = Math.max(high, row[i]);
    }
  }
  return struct({ shape: shape(sizesOf(value)), low, high, is_whole: isWhole, is_sorted: isSorted });
}

/** @param {Kernel} recorded */
function kernel({ source, settings: { output, constants = {}, loopMaxIterations } }) {
  return struct({
    source: quote(source),
    grid: shape(output),
    loop_limit: loopMaxIterations,
    ...list('constant', Object.entries(constants).map(([name, value]) => struct({ name: quote(name), value }))),
  });
}

/**
 * @param {unknown} value
 * @param {Recording} recording
 */
function operand(value, { args, steps }) {
  if (typeof value === 'number') return struct({ kind: 'BENCH_NUMBER', number: value });
  if (args.includes(value)) return struct({ kind: 'BENCH_ARGUMENT', index: args.indexOf(value) });
  const index = steps.indexOf(/** @type {Step} */ (value));
  if (index < 0) throw new Error('A kernel may be given only numbers, the workload\'s arguments and earlier results');
  return struct({ kind: 'BENCH_RESULT', index });
}

/** @param {Workload} workload */
async function job(workload) {
  const recording = await record(workload);
  const steps = recording.steps.map(step =>
    struct({ kernel: step.kernel, ...list('operand', step.operands.map(value => operand(value, recording))) }));
  return struct({
    name: quote(workload.name),
    title: quote(workload.title),
    functions: quote(workload.functions?.join('\n')),
    result_components: workload.resultComponents ?? 1,
    tolerance: workload.tolerance,
    outlier_share: workload.outlierShare,
    warm_up_ms: workload.warmUpMs,
    is_compute_bound: workload.isComputeBound,
    has_cheaper_loops: workload.hasCheaperLoops,
    is_outside_means: !WORKLOADS.includes(workload),
    is_large: workload === LARGE_PRODUCT,
    is_long: workload === LARGE_STENCIL,
    is_plan: recording.isPlan,
    ends_in_buffer: workload.settings?.pipeline,
    ...list('argument', recording.args.map(argument)),
    ...list('kernel', recording.kernels.map(kernel)),
    ...list('step', steps),
  });
}

/** @param {string} file */
async function writeJobs(file) {
  const jobs = [];
  const shared = WORKLOADS.filter(({ train, isOverhead }) => !train && !isOverhead);
  for (const workload of [...shared, SAXPY_TEXTURE, LARGE_PRODUCT, LARGE_STENCIL]) jobs.push(await job(workload));
  fs.writeFileSync(file, [
    '/* Written by write-jobs.js. */',
    '#include "job.h"',
    `const bench_job bench_jobs[] = {\n${jobs.join(',\n')}};`,
    `const size_t bench_job_count = ${jobs.length};\n`,
  ].join('\n'));
}

writeJobs(process.argv[2]);
