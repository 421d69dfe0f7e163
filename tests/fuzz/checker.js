// Has generated kernels checked by worker.js, and reports its crashes and hangs as findings.
'use strict';
const { fork } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { watched, withRoundedQuotients } = require('./gl-differences.js');
const { render } = require('./generate/tree.js');

const PATIENCE_SECONDS = 30;

// The interpreter contracts `a * b + c` where the CPU does. CUDA always does, and shaders never.
const WITHOUT_FMA = { WEFT_CPU: 'x86-64-v2' };
const ENVIRONMENTS = { cpu: {}, cuda: { WEFT_CPU: '' }, gl: WITHOUT_FMA, webgpu: WITHOUT_FMA };
const CAN_CHECK_GL = process.arch === 'x64';
const CAN_CHECK_CUDA = process.arch !== 'x64' || /\bfma\b/.test(fs.readFileSync('/proc/cpuinfo', 'utf8'));

// Returns a generated kernel with its tree written out as `source` and `functions`.
function toProgram({ tree, ...rest }) {
  const [source, ...added] = render(tree).split(/\n(?=function )/);
  return { ...rest, source, functions: added.map(text => ({ source: text })) };
}

class Checker {
  #device;
  #environment;
  #workerFile;
  #worker = null;

  // `device` is 'cpu', 'cuda', 'gl', 'webgpu' or 'gpu'. `environment` has variables for the engine.
  constructor(device, environment, isInBrowser) {
    this.#workerFile = path.join(__dirname, isInBrowser ? 'page-worker.js' : 'worker.js');
    this.#device = device;
    this.#environment = { ...ENVIRONMENTS[device], ...environment, WEFT_CACHE: 'off' };
  }

  // Resolves to {finding, reached}: null or {kind, detail, isExcused}, and the names of the optimisations that the
  // program got. One at a time.
  check(generated) {
    const worker = (this.#worker ??= fork(this.#workerFile, {
      env: { ...process.env, ...this.#environment },
      execArgv: ['--no-warnings'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    }));
    return new Promise(resolve => {
      let complaint = '';
      // Ticks are counted, so that time spent suspended is not taken for a hang.
      let seconds = 0;
      const clock = setInterval(() => ++seconds === PATIENCE_SECONDS && worker.kill('SIGKILL'), 1000);
      const finish = verdict => {
        clearInterval(clock);
        worker.removeAllListeners('message').removeAllListeners('close').stderr.removeAllListeners('data');
        resolve(verdict);
      };
      worker.stderr.on('data', text => (complaint += text));
      worker.on('message', finish);
      worker.on('close', (status, signal) => {
        this.#worker = null;
        const kind = seconds >= PATIENCE_SECONDS ? 'hang' : `crash: ${signal ?? status}`;
        finish({ finding: { kind, detail: complaint.trim() }, reached: [] });
      });
      const watchedProgram = toProgram({ tree: watched(generated.tree) });
      const roundedSources = toProgram({ tree: withRoundedQuotients(generated.tree) });
      worker.send({ device: this.#device, program: toProgram(generated), watchedProgram, roundedSources });
    });
  }

  close() {
    this.#worker?.disconnect();
  }
}

module.exports = { CAN_CHECK_CUDA, CAN_CHECK_GL, Checker, toProgram };
