// Runs in the page that browser.js opens. It evaluates a library's script there, and times a workload on it.
'use strict';

const { runnerOf, trainerOf } = require('./runner');
const { startTimer } = require('./timer');

const evaluate = eval;

/**
 * Evaluates brain.js's build for Node, since its browser build bundles a gpu.js of its own. Its layer networks take no
 * `mode`, so a subclass of GPU sets the mode.
 */
function loadBrain(library, text, mode) {
  class GPU extends library {
    constructor(settings) {
      super({ ...settings, mode });
    }
  }
  const exports = {};
  new Function('exports', 'require', text)(exports, () => ({ ...library, GPU }));
  return exports;
}

let timer;

/** `library` and `brain` are the texts of scripts. Returns the time to the first result. */
async function start({ workloadName, setup, library, brain }) {
  timer = await startTimer(workloadName, workload => {
    evaluate(library);
    if (workload.train) return trainerOf(workload.train, loadBrain(globalThis.GPU, brain, setup.mode));
    return runnerOf(globalThis.GPU, workload, setup);
  });
  return timer.firstMs;
}

const takeTurn = () => timer.takeTurn();

/** Posts the latest result to the server, and returns the timer's remark. */
async function postResult() {
  const { numbers, remark } = await timer.result();
  await fetch('/', { method: 'POST', body: new Blob([numbers]) });
  return remark;
}

module.exports = { postResult, start, takeTurn };
