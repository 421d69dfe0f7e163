// Carries one call of a pipeline's gradient back through the stages. The engine differentiates each stage, and this
// passes the gradients of a stage's inputs on to the slots and to the earlier stages.
'use strict';

const { describe } = require('../base/objects');
const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { CallStage } = require('../pipeline/stages');
const { Step } = require('../pipeline/step');
const { prepareResults } = require('../values/plan-results');
const { Texture } = require('../values/texture');
const { addGradients } = require('./gradient-plan');
const { NO_SEED, numbersOfSeed, seedOrOne, writeSeed } = require('./seeds');
const { Slots } = require('./slots');
const { Refused, Target, targetsIn } = require('./targets');
const { valueAndGradients } = require('./wrt');

/** @import { DeviceHandle, Watcher } from '../engine/types' */
/** @import { PipelineResult } from '../pipeline/result' */
/** @import { EngineStage, PlanInput, Results } from '../pipeline/stages' */
/** @import { Operand } from '../pipeline/step' */
/** @import { Wrt } from './wrt' */

/**
 * Throws if a seed has a part that the result lacks. That is a mistake, which would otherwise only leave a term out.
 * @param {any} seed
 * @param {(string | number)[][]} paths The paths of the results that lie within this part of the seed.
 * @param {number} depth
 */
function checkKeys(seed, paths, depth) {
  if (typeof seed !== 'object' || seed === null || paths[0].length === depth) return;
  /** @type {Map<string, (string | number)[][]>} */
  const byKey = new Map(paths.map(path => [String(path[depth]), []]));
  for (const path of paths) byKey.get(String(path[depth]))?.push(path);
  for (const [key, part] of Object.entries(seed)) {
    const within = byKey.get(key);
    if (within) checkKeys(part, within, depth + 1);
    else if (part !== undefined && part !== null) {
      throw new TypeError(`the gradient of the result has '${[...paths[0].slice(0, depth), key].join('.')}', but the ` +
        'result has no such key or index');
    }
  }
}

class Backward {
  #device;
  #shapes;
  #seed;
  /** @type {Step[]} */
  #steps = [];
  /** @type {Set<Operand> | null} The slots that have gradients, and the results that depend on them. */
  #varied = null;
  /** @type {Map<Step, unknown[]>} The seeds that the caller has given for each result. */
  #seeds = new Map();
  /** @type {Map<Step, Target>} What later stages have passed back to each result. */
  #passedBack = new Map();

  /**
   * @param {Wrt} wrt
   * @param {unknown[]} given The arguments of the call.
   * @param {DeviceHandle} device
   */
  constructor(wrt, given, device) {
    const { values, seed } = wrt.split(given);
    this.#device = device;
    this.#shapes = wrt.shapesIn(values);
    this.#seed = seed;
    this.values = values;
    this.slots = new Slots(wrt.positions, this.#shapes);
  }

  /**
   * Finds the seed of each part of the pipeline's result. A part that has none adds nothing to the gradient.
   * @param {PipelineResult} result
   * @param {Step[]} steps
   */
  plant({ parts }, steps) {
    this.#steps = steps;
    const only = parts.length === 1 && parts[0].source instanceof Step ? parts[0].source.callee.grid : undefined;
    const whole = seedOrOne(this.#seed, only);
    let count = 0;
    for (const { source, path } of parts) {
      /** @type {any} */
      const seed = this.#seed === NO_SEED ? whole : path.reduce((part, key) => /** @type {any} */ (part)?.[key], whole);
      if (seed === undefined || seed === null) continue;
      count++;
      if (source instanceof Step) this.#seeds.set(source, [...this.#seeds.get(source) ?? [], seed]);
      else if (this.slots.shapes.has(source)) throw new Error(`a pipeline cannot return an argument that is in 'wrt'`);
    }
    if (count > 0) return checkKeys(whole, parts.map(({ path }) => path), 0);
    throw new TypeError(`the gradient of the result must have the result's keys or indices, but is ${describe(whole)}`);
  }

  /**
   * Refuses the stages that would give other results when they are run again, and copies the seeds, which are not read
   * at once.
   * @param {(EngineStage | CallStage)[]} stages
   */
  checkStages(stages) {
    const earlier = stages.slice(0, -1).map(({ steps }) => steps);
    if (earlier.some(steps => steps.some(({ callee }) => callee.mayDraw) && steps.some(this.#isVaried))) {
      throw new Error(`the gradient of this pipeline cannot be taken: it draws random numbers before a step that ` +
        'waits for the length of a compaction or takes a reduction as a number; read the reduction as `sum[0]`');
    }
    for (const [step, seeds] of this.#seeds) this.#seeds.set(step, [this.#sumOf(seeds, step)]);
  }

  /**
   * Runs the gradient of a stage. It returns null if nothing flows through the stage.
   * @template T
   * @param {EngineStage | CallStage} stage
   * @param {unknown[]} values The value of each slot.
   * @param {Results} results
   * @param {() => T} finish
   * @param {Watcher} watcher
   * @param {boolean} isOnlyStage
   * @returns {Promise<T> | null}
   */
  submit(stage, values, results, finish, watcher, isOnlyStage) {
    if (stage instanceof CallStage) return this.#checkCall(stage.steps[0]);
    const targets = stage.inputs.map(input => this.#targetsOf(input, results));
    const isRefused = stage.inputs.map(({ source }) => this.slots.shapes.get(Number(source)) instanceof Refused);
    const wrt = [...targets.keys()].filter(index => targets[index].length > 0 || isRefused[index]);
    const { resultSteps } = stage;
    const seeds = resultSteps.map(step => step && this.#seedOf(step));
    if (wrt.length === 0 || seeds.every(seed => seed === null)) return null;
    const all = targets.flat();
    return Frame.use(frame => {
      stage.writeInputs(frame, stage.gradientPlan(wrt), values, results);
      frame.isWide ||= stage.inputs.some(({ mode }) => mode.float64);
      frame.extendList(seeds.length);
      resultSteps.forEach((step, index) => writeSeed(frame, seeds[index], step?.callee));
      const grids = prepareResults(frame, seeds.length + all.length, true);
      const isWhole = (/** @type {Target} */ target) => isOnlyStage && all.indexOf(target) === all.lastIndexOf(target);
      const endings = [
        stage.addResults(frame, grids, results),
        addGradients(frame, all, grids.slice(seeds.length), this.#device, isWhole),
      ];
      return engine.submit(frame, endings, () => (endings.forEach(end => end()), finish()), watcher);
    });
  }

  /** @param {unknown} value What the pipeline gives. */
  finish(value) {
    const give = (/** @type {unknown} */ settled) => {
      const given = valueAndGradients(settled, this.#shapes, this.#device);
      this.slots.addItems(given.gradients, this.#device);
      return given;
    };
    return value instanceof Promise ? value.then(give) : give(value);
  }

  /** @param {Step} step */
  #isVaried = step => {
    if (!this.#varied) {
      const varied = this.#varied = new Set(/** @type {Iterable<Operand>} */ (this.slots.shapes.keys()));
      for (const each of this.#steps) {
        const isOfFloats = each.callee.grid.type.name.startsWith('float');
        if (isOfFloats && each.operands.some(operand => varied.has(operand))) varied.add(each);
      }
    }
    return this.#varied.has(step);
  };

  /** @param {Step} step A step that the engine cannot plan. */
  #checkCall(step) {
    if (!this.#isVaried(step) || !(this.#seeds.has(step) || this.#passedBack.get(step)?.gradient)) return null;
    throw new Error('the gradient cannot be taken through a scan, a sort or a compaction of what a compaction gives');
  }

  /**
   * @param {PlanInput} input
   * @param {Results} results
   */
  #targetsOf({ source, type, mode }, results) {
    if (type?.image || (type?.integer && !mode.cpu)) return [];
    if (!(source instanceof Step)) return targetsIn(this.slots.shapes.get(source) ?? null);
    if (!this.#isVaried(source)) return [];
    const result = /** @type {Texture | ArrayLike<number>} */ (results.get(source));
    const elements = result instanceof Texture ? Texture.gridOf(result).elements : result.length;
    const target = this.#passedBack.get(source) ?? new Target(elements, () => null);
    this.#passedBack.set(source, target);
    return targetsIn(target);
  }

  /** @param {Step} step */
  #seedOf(step) {
    const passed = this.#passedBack.get(step)?.gradient;
    const seeds = [...this.#seeds.get(step) ?? [], ...passed ? [passed] : []];
    return seeds.length > 1 ? this.#sumOf(seeds, step) : seeds[0] ?? null;
  }

  /**
   * @param {unknown[]} seeds
   * @param {Step} step
   */
  #sumOf(seeds, { callee }) {
    return Frame.use(frame => {
      frame.isWide = true;
      const [first, ...others] = seeds.map(seed => numbersOfSeed(frame, seed, callee));
      if (others.some(({ length }) => length !== first.length)) {
        throw new TypeError(`the gradient of the result must have the result's shape`);
      }
      const Type = callee.grid.type.name === 'float64' && !this.#device.link ? Float64Array : Float32Array;
      const sum = new Type(first);
      for (const other of others) other.forEach((number, index) => void (sum[index] += number));
      return sum;
    });
  }
}

module.exports = { Backward };
