// Compiles kernels.c, and runs the workloads that it has. Like Weft, these copy their arrays in and out.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const { rows } = require('../workloads/data');

const MEMORY_BYTES = 32 << 20;

// The arrays lie above the module's stack, a little over 4 MiB apart so that they do not share cache sets.
const [FIRST, SECOND, THIRD, FOURTH] = [0, 1, 2, 3].map(index => (1 << 20) + index * ((4 << 20) + 1088));

/** Emscripten brings this compiler with it. */
function compile() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'weft-intrinsics-'));
  const file = path.join(folder, 'kernels.wasm');
  try {
    execFileSync('clang-14', ['--target=wasm32', '-O3', '-msimd128', '-nostdlib', '-o', file,
      `-Wl,--no-entry,--initial-memory=${MEMORY_BYTES}`, path.join(__dirname, 'kernels.c')]);
    return new WebAssembly.Module(fs.readFileSync(file));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function instantiate() {
  const { exports: c } = new WebAssembly.Instance(compile());
  const heap = new Float32Array(c.memory.buffer);
  const put = (address, grid) => grid.forEach((row, y) => heap.set(row, address / 4 + y * row.length));
  const take = (address, size) => {
    const flat = heap.slice(address / 4, address / 4 + size * size);
    return rows(size, y => flat.subarray(y * size, (y + 1) * size));
  };
  return { c, put, take };
}

/** Each takes the instance and the workload, and then the workload's arguments. */
const INTRINSICS = {
  matmul({ c, put, take }, _workload, a, b) {
    put(FIRST, a);
    put(SECOND, b);
    c.multiply(FIRST, SECOND, THIRD, FOURTH, a.length);
    return take(THIRD, a.length);
  },

  mandelbrot({ c, take }, { settings: { output: [size] } }, ...view) {
    c.mandelbrot(FIRST, size, ...view);
    return take(FIRST, size);
  },

  'stencil-pipeline'({ c, put, take }, { sweeps }, plate) {
    const plates = [FIRST, SECOND];
    for (const address of plates) put(address, plate);
    for (let i = 0; i < sweeps; i++) c.sweep(plates[i % 2], plates[(i + 1) % 2], plate.length);
    return take(plates[sweeps % 2], plate.length);
  },
};

/**
 * @param {import('../workloads').Workload} workload
 * @returns {import('../runner').Runner}
 */
function intrinsicsOf(workload) {
  const instance = instantiate();
  return { call: (...args) => INTRINSICS[workload.name](instance, workload, ...args) };
}

module.exports = { INTRINSICS, intrinsicsOf };
