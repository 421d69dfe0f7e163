// Prints the table of gradients: the time of value and gradient together, beside the forward call, backward kernels
// written by hand, and JAX. `bench/run --gradients` runs it.
'use strict';

const { spawn, spawnSync } = require('node:child_process');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { GPU } = require('../..');
const { estimateMedian, estimateRatio } = require('../statistics');
const { meanLines, ratioText, startTable, timeText } = require('../table');
const { PROGRAMS } = require('./programs');

const ROUNDS = 11;
const TURN_MS = 100;
const PYTHON = process.env.JAX_PYTHON ?? 'python3';

const asLists = value => (typeof value === 'number' ? value : Array.from(value, asLists));

// Returns a function that calls for one turn, and gives the time of the fastest call.
const timerOf = call => async () => {
  let fastest = Infinity;
  for (const end = performance.now() + TURN_MS; performance.now() < end;) {
    const start = performance.now();
    await call();
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest;
};

function checkGradients(peer, found, expected) {
  expected.forEach((gradient, index) => {
    const [own, other] = [gradient, found[index]].map(each => asLists(each).flat(2));
    const largest = own.reduce((most, number) => Math.max(most, Math.abs(number)), 0);
    if (own.length === other.length &&
      own.every((number, at) => Math.abs(number - other[at]) <= 1e-3 * largest)) return;
    throw new Error(`gradient ${index} differs from that of ${peer}`);
  });
}

async function startJax(name, { values, wrt, seed = 1 }) {
  const child = spawn(PYTHON, [path.join(__dirname, 'peer.py')], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async request => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await lines.next()).value);
  };
  const gradients = await ask({ name, values: asLists(values), seed: asLists(seed), count: wrt.length });
  return { gradients, takeTurn: () => ask(TURN_MS), close: () => child.stdin.end() };
}

// Returns the time in each round of the forward call, the gradient, the kernels written by hand, and JAX.
async function measure(program, hasJax) {
  const gpu = new GPU({ device: 'cpu' });
  const made = program.make(gpu);
  const { forward, values, wrt, seed, byHand } = made;
  const gradient = gpu.grad(forward, { wrt });
  const { gradients } = await gradient(...values, seed);
  const jax = hasJax && program.jax && await startJax(program.jax, made);
  if (jax) checkGradients('JAX', jax.gradients, gradients);
  if (byHand) checkGradients('the kernels written by hand', byHand(...values, seed).gradients, gradients);
  const timers = [
    timerOf(() => forward(...values)), timerOf(() => gradient(...values, seed)),
    byHand && timerOf(() => byHand(...values, seed)), jax && jax.takeTurn,
  ];
  const times = timers.map(() => []);
  // The first two rounds warm up.
  for (let round = -2; round < ROUNDS; round++) {
    for (const [column, takeTurn] of timers.entries()) {
      const ms = takeTurn && await takeTurn();
      if (ms && round >= 0) times[column].push(ms);
    }
  }
  if (jax) jax.close();
  await gpu.destroy();
  return times;
}

async function printGradients() {
  const hasJax = spawnSync(PYTHON, ['-c', 'import jax']).status === 0;
  const printRow =
    startTable(['--gradients'], ['Forward', 'With gradient', 'Over forward', 'Over by hand', 'JAX over Weft']);
  const rows = [];
  for (const program of PROGRAMS) {
    const [forward, gradient, byHand, jax] = await measure(program, hasJax);
    const ratios = [[gradient, forward], [gradient, byHand], [jax, gradient]].map(pair => estimateRatio(...pair));
    printRow(program.name, [...[forward, gradient].map(estimateMedian).map(timeText), ...ratios.map(ratioText)]);
    rows.push({ name: program.name, ratio: ratios[0] });
  }
  const label = { title: 'Over forward', meaning: 'the time of value and gradient over that of the value alone' };
  console.log(['', ...meanLines(label, rows)].join('\n'));
  if (!hasJax) console.log('- JAX was left out: set `JAX_PYTHON` to a Python that can import it.');
}

module.exports = { printGradients };
