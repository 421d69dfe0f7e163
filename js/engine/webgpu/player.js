// Plays one of the engine's recordings on a GPUDevice. src/backend/webgpu/commands.h describes the commands.
'use strict';

/** @import { Objects, Shader } from './objects' */
/** @import { Job, Port } from './types' */

const [BUFFER, SHADER, WRITE, COPY, CLEAR, DISPATCH, SUBMIT, REPEAT, CHECK, READ, GIVE, FREE] = Array(12).keys();
const OPERAND_COUNTS = [2, 5, 3, 5, 3, 5, 1, 4, 0, 3, 3, 2];

const [COMMANDS, UNIFORMS] = [0, 1];
const [STATUS_BUFFER, STATUS_BYTES, FAULT, NEXT_GROUP] = [0, 16, 0, 2];
const FULL_PROGRESS = 2 ** 24;

// These are values of weft_status.
const [OK, DEVICE, MEMORY, STOPPED] = [0, 4, 5, 7];

const SCOPES = ['internal', 'out-of-memory', 'validation'];

/** @type {(bytes: Uint8Array) => Uint32Array} */
const wordsOf = bytes => new Uint32Array(Uint8Array.prototype.slice.call(bytes).buffer);

/**
 * An error scope and a wait each cost a trip to another process. So a recording is checked only if it does something
 * new, and is waited for only if it gives something back or is long.
 */
class Player {
  status = OK;
  message = '';
  /** @type {Uint32Array} The words of the status buffer. */
  statusWords = new Uint32Array(STATUS_BYTES / 4);
  /** @type {Promise<unknown>[]} What must settle before the outcome is known. None of these rejects. */
  pending = [];
  hasCompiled = false;

  #objects;
  #device;
  #port;
  #job;
  #words;
  /** @type {Map<number, Shader>} Those that it has declared. Another recording's error may empty the device's list. */
  #shaders = new Map();
  #at = 0;
  /** @type {any} */
  #encoder = null;
  /** @type {any} */
  #pass = null;
  /** @type {(() => void)[]} */
  #afterSubmitting = [];
  #isChecked = false;
  #hasScopes = false;
  #isLong = false;
  /** @type {any} The buffer that holds this recording's uniforms. */
  #uniforms = null;
  /** @type {Promise<unknown> | null} The wait for the last submission of a watched job. */
  #lastWait = null;

  /**
   * @param {Objects} objects
   * @param {Port} port
   * @param {Job} job
   */
  constructor(objects, port, job) {
    this.#objects = objects;
    this.#device = objects.device;
    this.#port = port;
    this.#job = job;
    this.#words = wordsOf(port.readPart(job.task, COMMANDS));
  }

  /**
   * Plays until the end, and returns null; or until it must wait, and returns what for.
   * @returns {Promise<unknown> | null}
   */
  advance() {
    let wait = null;
    if (this.#job.isStopped) this.fail(STOPPED, 'The work was stopped');
    if (this.#isChecked) this.check();
    while (!wait && this.#at < this.#words.length) {
      try {
        wait = this.#playNext();
      } catch (error) {
        this.fail(DEVICE, `WebGPU has failed: ${/** @type {Error} */ (error).message}`);
      }
    }
    this.#submit();
    if (!wait && (this.#isLong || this.#job.isWatched)) this.awaitWork();
    if (this.#hasScopes) this.#popScopes();
    return wait;
  }

  /** Catches the errors of all that is played from now on. */
  check() {
    if (!this.#hasScopes) for (const filter of SCOPES) this.#device.pushErrorScope(filter);
    this.#isChecked = this.#hasScopes = true;
  }

  awaitWork() {
    return this.#await(this.#device.queue.onSubmittedWorkDone());
  }

  /**
   * Notes a failure. A lack of memory outranks others, since it makes all that follows invalid.
   * @param {number} status
   * @param {string} message
   */
  fail(status, message) {
    const isGraver = this.status === OK || (status !== STOPPED && this.status === STOPPED) ||
      (status === MEMORY && this.status !== MEMORY);
    if (isGraver) [this.status, this.message] = [status, message];
  }

  /** @param {Promise<unknown>} promise */
  #await(promise) {
    const settled = promise.catch(error => this.fail(DEVICE, `WebGPU has failed: ${error.message}`));
    this.pending.push(settled);
    return settled;
  }

  /**
   * @param {any} error A GPUError, or null.
   * @param {boolean} isOfMemory
   */
  #noteError(error, isOfMemory) {
    if (!error) return;
    this.#objects.dropCaches();
    if (!isOfMemory) this.#objects.shaders.clear();
    const cause = isOfMemory ? 'has run out of memory' : 'refuses the work';
    this.fail(isOfMemory ? MEMORY : DEVICE, `The WebGPU device ${cause}: ${error.message}`);
  }

  /** The program may use the device whenever this player waits, so no scope stays open then. */
  #popScopes() {
    for (const filter of [...SCOPES].reverse()) {
      const isOfMemory = filter === 'out-of-memory';
      this.#await(this.#device.popErrorScope().then((/** @type {any} */ error) => this.#noteError(error, isOfMemory)));
    }
    this.#hasScopes = false;
  }

  /** Returns the encoder, with no pass open. */
  #commands() {
    this.#pass?.end();
    this.#pass = null;
    return this.#encoder ??= this.#device.createCommandEncoder();
  }

  #submit() {
    if (this.#encoder) this.#device.queue.submit([this.#commands().finish()]);
    this.#encoder = null;
    for (const action of this.#afterSubmitting.splice(0)) action();
  }

  /** @param {number} number */
  #buffer(number) {
    return this.#objects.buffers.get(number);
  }

  /** A recording that has been stopped still makes its uploads, on which later ones may rely. */
  #playNext() {
    const words = this.#words, at = this.#at + 1, command = words[at - 1];
    const a = words[at], b = words[at + 1], c = words[at + 2], d = words[at + 3], e = words[at + 4];
    this.#at = at + OPERAND_COUNTS[command] + (command === DISPATCH ? e : 0);
    const isDue = this.status === OK || command === FREE ||
      (this.status === STOPPED && (command === BUFFER || command === WRITE));
    switch (isDue && command) {
      case BUFFER: this.#declareBuffer(a, 4 * b); break;
      case SHADER: this.#declareShader(a, b, c, d, 4 * e); break;
      case WRITE: this.#device.queue.writeBuffer(this.#buffer(a), 4 * b, this.#part(c)); break;
      case COPY: this.#commands().copyBufferToBuffer(this.#buffer(a), 4 * b, this.#buffer(c), 4 * d, 4 * e); break;
      case CLEAR: this.#commands().clearBuffer(this.#buffer(a), 4 * b, 4 * c); break;
      case DISPATCH: this.#dispatch(a, b, 4 * c, d, words.subarray(at + 5, this.#at)); break;
      case SUBMIT: return this.#endSubmission(a / FULL_PROGRESS);
      case REPEAT: return this.#repeat(a, b, c / FULL_PROGRESS, d / FULL_PROGRESS);
      case CHECK: this.#readStatus(); break;
      case READ: this.#read(a, 4 * b, bytes => this.#port.fillPart(this.#job.task, c, bytes)); break;
      case GIVE: this.#give(a, 4 * b, c === 1); break;
      case FREE: this.#afterSubmitting.push(() => this.#objects.free(a, b === 1)); break;
    }
    return null;
  }

  /** @param {number} number */
  #part(number) {
    return this.#port.readPart(this.#job.task, number);
  }

  /**
   * @param {number} number
   * @param {number} size
   */
  #declareBuffer(number, size) {
    const objects = this.#objects;
    const known = this.#buffer(number);
    if (!known || objects.exposed.has(known)) this.check();
    if (known) return;
    if (size > objects.mostBytes) {
      this.fail(MEMORY, `An array or a result of ${size} bytes is too large for this WebGPU device, whose buffers ` +
      `hold at most ${objects.mostBytes}; split it, or use the CPU`);
    } else {
      this.#await(objects.addBuffer(number, size).then(error => this.#noteError(error, true)));
    }
  }

  /** @type {(number: number, part: number, readCount: number, writtenCount: number, uniformBytes: number) => void} */
  #declareShader(number, part, readCount, writtenCount, uniformBytes) {
    const { shaders } = this.#objects;
    if (!shaders.has(number)) {
      this.check();
      this.hasCompiled = true;
      const code = this.#port.readText(this.#job.task, part);
      this.#objects.addShader(number, code, readCount, writtenCount, uniformBytes);
    }
    this.#shaders.set(number, /** @type {Shader} */ (shaders.get(number)));
  }

  #sendUniforms() {
    const objects = this.#objects;
    const bytes = this.#part(UNIFORMS);
    if (!(objects.uniforms?.size >= bytes.length)) {
      this.check();
      objects.growUniforms(bytes.length);
    }
    this.#device.queue.writeBuffer(this.#uniforms = objects.uniforms, 0, bytes);
  }

  /** @type {(number: number, entry: number, offset: number, groupCount: number, buffers: Uint32Array) => void} */
  #dispatch(number, entry, offset, groupCount, buffers) {
    const objects = this.#objects;
    const shader = /** @type {Shader} */ (this.#shaders.get(number));
    if (!this.#uniforms || this.#uniforms !== objects.uniforms) this.#sendUniforms();
    let key = `${number}`;
    for (let at = 0; at < buffers.length; at++) key += ` ${buffers[at]}`;
    const known = objects.bindGroup(key);
    if (!known) this.check();
    const pass = this.#pass ??= this.#commands().beginComputePass();
    pass.setPipeline(shader.pipelines[entry] ?? objects.addPipeline(shader, entry));
    pass.setBindGroup(0, known ?? objects.addBindGroup(key, shader, buffers), [offset]);
    pass.dispatchWorkgroups(groupCount);
  }

  /** @param {number} fraction */
  #tell(fraction) {
    this.#job.fraction = fraction;
    this.#job.onChange();
  }

  /**
   * A watched job keeps one submission ahead of the device.
   * @param {number} fraction
   */
  #endSubmission(fraction) {
    this.#submit();
    this.#isLong = true;
    if (!this.#job.isWatched) return null;
    const wait = this.#lastWait;
    this.#lastWait = this.awaitWork().then(() => this.#tell(fraction));
    return wait;
  }

  /** @type {(start: number, groupCount: number, from: number, to: number) => Promise<void>} */
  #repeat(start, groupCount, from, to) {
    return this.#readStatus().then(() => {
      const share = this.statusWords[NEXT_GROUP] / groupCount;
      if (this.statusWords[FAULT] === 0 && share < 1) this.#at = start;
      this.#tell(from + (to - from) * Math.min(share, 1));
    });
  }

  #readStatus() {
    return this.#read(STATUS_BUFFER, STATUS_BYTES, bytes => this.statusWords = wordsOf(bytes));
  }

  /**
   * @param {number} number
   * @param {number} size
   * @param {(bytes: Uint8Array) => void} receive
   */
  #read(number, size, receive) {
    this.check();
    const staging = this.#objects.takeStaging(size);
    this.#commands().copyBufferToBuffer(this.#buffer(number), 0, staging, 0, size);
    const mapped = new Promise(resolve => this.#afterSubmitting.push(() => resolve(staging.mapAsync(1, 0, size))));
    return this.#await(mapped.then(() => {
      receive(new Uint8Array(staging.getMappedRange(0, size)));
      staging.unmap();
      this.#objects.keepStaging(staging);
    }));
  }

  /**
   * @param {number} number
   * @param {number} size
   * @param {boolean} isOfContents
   */
  #give(number, size, isOfContents) {
    const receive = /** @type {NonNullable<Job['receive']>} */ (this.#job.receive);
    if (isOfContents) this.#read(number, size, bytes => receive(bytes, this.#objects));
    else receive(this.#buffer(number), this.#objects);
  }
}

/**
 * Returns the number of the buffer that a recording gives, if it does nothing else first.
 * @param {Port} port
 * @param {unknown} task
 */
function bufferGivenBy(port, task) {
  const words = wordsOf(port.readPart(task, COMMANDS));
  return words[0] === BUFFER && words[1 + OPERAND_COUNTS[BUFFER]] === GIVE ? words[1] : -1;
}

module.exports = { DEVICE, OK, Player, bufferGivenBy };
