// Has generated kernels checked by worker.js, and reports its crashes and hangs as findings.
'use strict';
const { fork } = require('node:child_process');
const path = require('node:path');
const { watched } = require('./driver.js');
const { render } = require('./generate/tree.js');

const PATIENCE_SECONDS = 30;

// The interpreter fuses `a * b + c` where the CPU does, and GL never does.
const ENVIRONMENTS = { cpu: {}, gl: { WEFT_CPU: 'x86-64-v2' } };
const CAN_CHECK_GL = process.arch === 'x64';

// A generated kernel with its tree written out as `source` and `functions`.
function toProgram({ tree, ...rest }) {
  const [source, ...added] = render(tree).split(/\n(?=function )/);
  return { ...rest, source, functions: added.map(text => ({ source: text })) };
}

class Checker {
  #device;
  #worker = null;

  // `device` is 'cpu' or 'gl'.
  constructor(device) {
    this.#device = device;
  }

  // Resolves to null, or to a finding: {kind, detail, isExcused}. One at a time.
  check(generated) {
    const worker = (this.#worker ??= fork(path.join(__dirname, 'worker.js'), {
      env: { ...process.env, ...ENVIRONMENTS[this.#device], WEFT_DEVICE: 'interpreter', WEFT_CACHE: 'off' },
      execArgv: ['--no-warnings'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    }));
    return new Promise(resolve => {
      let complaint = '';
      // Ticks are counted, so that time spent suspended is not taken for a hang.
      let seconds = 0;
      const clock = setInterval(() => ++seconds === PATIENCE_SECONDS && worker.kill('SIGKILL'), 1000);
      const finish = finding => {
        clearInterval(clock);
        worker.removeAllListeners('message').removeAllListeners('close').stderr.removeAllListeners('data');
        resolve(finding);
      };
      worker.stderr.on('data', text => (complaint += text));
      worker.on('message', ({ finding }) => finish(finding));
      worker.on('close', (status, signal) => {
        this.#worker = null;
        finish({ kind: seconds >= PATIENCE_SECONDS ? 'hang' : `crash: ${signal ?? status}`, detail: complaint.trim() });
      });
      const watchedProgram = toProgram({ tree: watched(generated.tree) });
      worker.send({ device: this.#device, program: toProgram(generated), watchedProgram });
    });
  }

  close() {
    this.#worker?.disconnect();
  }
}

module.exports = { CAN_CHECK_GL, Checker, toProgram };
