'use strict';

const engine = require('./engine');
const { Frame } = require('./frame');
const { parameterNames, withoutComments } = require('./signature');

/** @import { Handle } from './engine' */
/** @import { EngineKernel } from './engine-kernel' */
/** @import { Owner } from './kernel' */
/** @import { Recording } from './recording' */
/** @import { CountedGrid } from './storage' */

const BEFORE_NUMBER = /[-+*/%<>!&|^~?]|[-+*/=!<>]=|\bif\s*\(|\breturn|\bMath\.\w+\((?:[^()]*,)?/.source;
const AFTER_NUMBER = /[-+*/%<>&|^?]|[=!]=/.source;

/**
 * Whether a kernel's text is written for what a direct call gives, and not for the texture that passes between chained
 * kernels. For a reduction, it computes with the parameter and never indexes it. For a flat result, it wants the
 * parameter's length and indexes nothing twice.
 * @param {string} source
 * @param {string} parameter
 * @param {CountedGrid['shape']} shape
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
   * @param {EngineKernel} kernel It must be up to date.
   * @param {Owner} owner
   * @param {CountedGrid} grid
   */
  constructor(kernel, { source, settings }, grid) {
    this.#kernel = kernel;
    this.#source = source;
    const differsFromGrid = grid.shape === 'number' || (grid.shape === 'flat' && grid.sizes.length > 1);
    this.plainShape = differsFromGrid && !settings.pipeline ? grid.shape : undefined;
    this.#areConstantsCurrent = kernel.watchConstants();
    this.grid = grid;
  }

  /**
   * @param {number} index Of a parameter.
   * @param {CountedGrid['shape']} shape
   */
  expectsPlain(index, shape) {
    const parameter = parameterNames(this.#source)[index];
    return parameter !== undefined && expectsPlainResult(this.#source, parameter, shape);
  }

  /** Says that the kernel has been changed or destroyed. */
  retire() {
    this.#isRetired = true;
  }

  isCurrent() {
    return !(this.#isRetired ||= !this.#areConstantsCurrent());
  }

  /**
   * The same, but a run that has not diverged looks at the constants only once.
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
