// Carries out the calls of a kernel's gradient, as a plan that is made again whenever the kernel has changed.
'use strict';

const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { declaredType } = require('../settings/declared-types');
const { addResultArray, addResultTexture, prepareResults, withComponents } = require('../values/plan-results');
const { present } = require('../values/results');
const { Texture } = require('../values/texture');
const { addGradients, fillWithGradient, handleOn } = require('./gradient-plan');
const { seedOrOne, writeSeed } = require('./seeds');
const { targetsIn } = require('./targets');
const { valueAndGradients } = require('./wrt');

/** @import { EngineKernel } from '../call/engine-kernel' */
/** @import { DeviceHandle, Handle, ResultGrid } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { Wrt } from './wrt' */

/**
 * A kernel as it is at one call.
 * @typedef {object} Forward
 * @property {EngineKernel} kernel Its `updateFor` has been called.
 * @property {ResultGrid} grid The grid of its result.
 * @property {number} version It changes with the settings.
 * @property {() => unknown} call Makes the call with no gradient.
 */

class KernelGradient {
  #owner;
  #wrt;
  /** @type {Handle | null} */
  #plan = null;
  /** @type {{ identity: unknown[], areConstantsCurrent: () => boolean } | null} What the plan was made for. */
  #made = null;

  /**
   * @param {Owner} owner
   * @param {Wrt} wrt
   */
  constructor(owner, wrt) {
    this.#owner = owner;
    this.#wrt = wrt;
  }

  get #device() {
    return /** @type {DeviceHandle} */ (this.#owner.device);
  }

  /**
   * @param {Forward} forward
   * @param {unknown[]} values The kernel's arguments, and then its scope's.
   * @param {unknown} seed
   * @param {boolean} isAsync
   */
  call(forward, values, seed, isAsync) {
    const { kernel, grid } = forward;
    const { settings, mode } = this.#owner;
    const device = this.#device;
    this.#checkSettings();
    const shapes = this.#wrt.shapesIn(values);
    if (kernel.isEmpty) {
      const finish = (/** @type {unknown} */ value) => valueAndGradients(value, shapes, device);
      return isAsync ? Promise.resolve(forward.call()).then(finish) : finish(forward.call());
    }
    return Frame.use(frame => {
      kernel.write(frame, values, this.#plan ??= handleOn(device));
      this.#makePlan(forward, values.length, frame.isWide);
      frame.isWide ||= mode.float64 || settings.precision === 'double';
      frame.extendList(1);
      writeSeed(frame, seedOrOne(seed, grid), { grid });
      const targets = shapes.flatMap(targetsIn);
      const [found, ...grids] = prepareResults(frame, 1 + targets.length, isAsync);
      const own = withComponents(grid, found);
      const givesTexture = settings.pipeline && mode.textures;
      const result = givesTexture ? addResultTexture(frame, own, device) : addResultArray(frame, own);
      const takeGradients = addGradients(frame, targets, grids, device, () => true);
      const finish = () => {
        takeGradients();
        return valueAndGradients(result instanceof Texture ? result : present(result, own), shapes, device);
      };
      if (isAsync) return engine.submit(frame, [result, takeGradients], finish, settings);
      engine.run(frame);
      return finish();
    });
  }

  explain() {
    if (!this.#plan || !this.#made) throw new Error('the gradient has no steps to explain yet; call it first');
    return engine.explain(this.#plan);
  }

  destroy() {
    if (this.#plan) engine.empty(this.#plan);
    this.#made = null;
  }

  #checkSettings() {
    const { settings: { graphical, subKernels, argumentTypes }, mode } = this.#owner;
    if (graphical) throw new Error('a graphical kernel gives pixels, which have no gradient; return its colours');
    if (subKernels) throw new Error('the gradient of a kernel map cannot be taken; make a kernel for each result');
    for (const position of this.#wrt.positions) {
      const name = argumentTypes?.[position];
      const type = name ? declaredType(name) : null;
      if (!type?.image && !(type?.integer && !mode.cpu)) continue;
      throw new TypeError(`${this.#wrt.nameOf(position)} is declared as ${name}, which has no gradient`);
    }
  }

  /**
   * @param {Forward} forward
   * @param {number} count The number of arguments.
   * @param {boolean} isWide Whether they need float64, and so have had the constants sent with every digit.
   */
  #makePlan({ kernel, grid, version }, count, isWide) {
    const identity = [kernel, kernel.sizes, version, count, isWide];
    const made = this.#made;
    if (made?.identity.every((part, index) => part === identity[index]) && made.areConstantsCurrent()) return;
    this.destroy();
    const plan = engine.createPlan(this.#device);
    try {
      engine.addResult(plan, Frame.use(frame => {
        frame.addHandle(plan);
        frame.addHandle(kernel.handle);
        frame.beginList(count);
        for (let index = 0; index < count; index++) frame.addPlaceholder(true, index);
        frame.addGrid(grid);
        return engine.addStep(frame);
      }));
      fillWithGradient(/** @type {Handle} */ (this.#plan), plan, count, this.#wrt.positions);
    } finally {
      engine.empty(plan);
    }
    this.#made = { identity, areConstantsCurrent: kernel.watchConstants() };
  }
}

module.exports = { KernelGradient };
