// Lets a kernel be the callee of a pipeline's steps, and detects when its settings or constants have changed since.
'use strict';

const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { parameterNames, withoutComments } = require('../source/signature');

/** @import { EngineKernel } from '../call/engine-kernel' */
/** @import { Handle, ResultGrid } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { Recording } from './recording' */

const BEFORE_NUMBER = /[-+*/%<>!&|^~?]|[-+*/=!<>]=|\bif\s*\(|\breturn|\bMath\.\w+\((?:[^()]*,)?/.source;
const AFTER_NUMBER = /[-+*/%<>&|^?]|[=!]=/.source;

/**
 * Returns whether a kernel's text expects a parameter in the form that a direct call returns, and not as the texture
 * that passes between chained kernels. It expects a number if it computes with the parameter and never indexes it. It
 * expects a flat array if it takes the parameter's length and indexes nothing twice.
 * @param {string} source
 * @param {string} parameter
 * @param {ResultGrid['shape']} shape
 */
function expectsPlainResult(source, parameter, shape) {
  const code = withoutComments(source);
  const name = `(?<![\\w$.])${parameter.replace(/\W/g, '\\$&')}(?![\\w$])`;
  const has = (/** @type {string} */ pattern) => new RegExp(pattern).test(code);
  if (shape === 'flat') return has(`${name}\\.length\\b|\\bof\\s+${name}`) && !has('\\]\\s*[[.]');
  return has(`(?:${BEFORE_NUMBER})\\s*${name}|${name}\\s*(?:${AFTER_NUMBER})`) && !has(`${name}\\s*(?:\\[|\\??\\.)`);
}

/** A kernel as the callee of a pipeline's steps, for as long as its settings and constants stay as they are. */
class KernelCallee {
  /** The number of the last run that called it. */
  lastRun = 0;

  #kernel;
  #source;
  #areConstantsCurrent;
  #isRetired = false;

  /**
   * @param {EngineKernel} kernel A kernel whose `update` has been called.
   * @param {Owner} owner
   * @param {ResultGrid} grid
   */
  constructor(kernel, { source, settings, scope }, grid) {
    const functions = [{ source }, ...settings.functions, ...settings.nativeFunctions, ...scope.parts];
    this.mayDraw = /\brandom\b/.test([settings.injectedNative, ...functions.map(each => each.source)].join());
    this.readsScope = scope.isActive;
    this.#kernel = kernel;
    this.#source = source;
    const differsFromGrid = grid.shape === 'number' || (grid.shape === 'flat' && grid.sizes.length > 1);
    this.plainShape = differsFromGrid && !settings.pipeline ? grid.shape : undefined;
    this.#areConstantsCurrent = kernel.watchConstants();
    this.grid = grid;
  }

  get kernel() {
    return this.#kernel;
  }

  /**
   * @param {number} index The index of a parameter.
   * @param {ResultGrid['shape']} shape
   */
  expectsPlain(index, shape) {
    const parameter = parameterNames(this.#source)[index];
    return parameter !== undefined && expectsPlainResult(this.#source, parameter, shape);
  }

  /** Marks the callee as out of date, because the kernel has been changed or destroyed. */
  retire() {
    this.#isRetired = true;
  }

  isCurrent() {
    return !(this.#isRetired ||= !this.#areConstantsCurrent());
  }

  /**
   * Works like `isCurrent`, but checks the constants only once in a run that has not diverged.
   * @param {Recording} recording
   */
  isCurrentIn({ number, plan }) {
    return this.lastRun === number && !plan ? !this.#isRetired : this.isCurrent();
  }

  /**
   * @param {Handle} plan
   * @param {unknown[]} values
   */
  add(plan, values) {
    this.#kernel.update();
    return Frame.use(frame => {
      frame.addHandle(plan);
      this.#kernel.write(frame, values);
      frame.addGrid(this.grid);
      return { step: engine.addStep(frame) };
    });
  }
}

module.exports = { KernelCallee };
