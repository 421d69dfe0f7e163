// Starts worker.js in a child process, and sends it requests.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');

const TIME_LIMIT_SECONDS = 60;

// With the cache off, every first call compiles.
const ENVIRONMENT = { ...process.env, WEFT_CACHE: 'off' };

class Child {
  #process;
  #exit;
  #workerPid;

  /** @param {import('./columns').Setup} setup */
  constructor({ needsDisplay, environment }) {
    const wrapper = needsDisplay && !process.env.DISPLAY ? ['xvfb-run', '--auto-servernum'] : [];
    const [command, ...args] = [...wrapper, process.execPath, path.join(__dirname, 'worker.js')];
    // xvfb-run uses descriptor 3 itself, so the channel is descriptor 4.
    const stdio = /** @type {const} */ (['ignore', 'ignore', 'ignore', 'ignore', 'ipc']);
    const env = { ...ENVIRONMENT, ...environment };
    this.#process = spawn(command, args, { stdio: [...stdio], env, serialization: 'advanced' });
    this.#exit = once(this.#process, 'exit').then(
      ([status, signal]) => `the process ended with ${signal ?? `status ${status}`}`, error => error.message);
    this.#workerPid = this.#receive();
  }

  async #receive() {
    const message = once(this.#process, 'message').then(([answer]) => answer);
    const { value, error } = await Promise.race([message, this.#exit.then(reason => ({ error: reason }))]);
    if (error !== undefined) throw new Error(error);
    return value;
  }

  /**
   * Returns the worker's answer, or throws if it fails or takes too long.
   * @param {'start' | 'takeTurn' | 'takeMean' | 'result'} name
   * @param {unknown} [argument]
   */
  async request(name, argument) {
    const pid = await this.#workerPid;
    let isLate = false;
    // This kills the worker and not its wrapper, so that xvfb-run still stops its X server.
    const timeout = setTimeout(() => (isLate = process.kill(pid, 'SIGKILL')), 1000 * TIME_LIMIT_SECONDS);
    this.#process.send({ name, argument }, () => {});
    try {
      return await this.#receive();
    } catch (error) {
      throw isLate ? new Error(`took more than ${TIME_LIMIT_SECONDS} s`) : error;
    } finally {
      clearTimeout(timeout);
    }
  }

  /** Waits until the process has gone, so that it slows no later turn. */
  async close() {
    if (this.#process.connected) this.#process.disconnect();
    await this.#exit;
  }
}

module.exports = { Child };
