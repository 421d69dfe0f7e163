// Carries out the calls of a kernel in dev mode. The user's own function runs once for each cell, so breakpoints and
// closures work.
'use strict';

const { standInFor } = require('../call/combine');
const { copyToTarget, fillFromNoCells } = require('../call/into');
const { checkFit, checkOneResult, targetType } = require('../call/into-checks');
const { Surface } = require('../call/surface');
const engine = require('../engine');
const { printLines } = require('../engine/print');
const { returnedComponents } = require('../settings/declared-types');
const { checkReturnType, currentOutput, outputSizes, reducedAxis, resultGrid } = require('../settings/output');
const { followArguments } = require('../settings/output-function');
const { FUNCTION_SETTINGS } = require('../settings/settings');
const { present, setAt } = require('../values/results');
const { patchAtomics } = require('./atomics');
const { KernelReturns, Picture, Returns } = require('./cells');
const { Bins, reduceCells } = require('./collectives');
const { Functions } = require('./functions');
const { Log } = require('./log');
const { Patches } = require('./patches');
const { RandomStream } = require('./random');
const { viewArguments, viewConstants } = require('./values');
const { Writes } = require('./writes');

/** @import { Target } from '../call/into-checks' */
/** @import { Owner, Settings } from '../settings/types' */

/**
 * The inputs that all the passes over the grid in one call share.
 * @typedef {object} Call
 * @property {number[]} output
 * @property {number} cells
 * @property {unknown[]} values
 * @property {object} constants
 * @property {RandomStream | null} random
 * @property {Writes | null} writes
 */

/**
 * @typedef {object} Pass
 * @property {KernelReturns} returns
 * @property {Map<string, Returns>} mapped
 * @property {Picture | null} picture
 * @property {Bins | null} bins
 */

/** @typedef {{ data: Float64Array, components: number }} Cells */

/**
 * The results of a call.
 * @typedef {object} Results
 * @property {Settings} settings
 * @property {number[]} output
 * @property {Cells | null} result It is null if the kernel returns a record, or nothing.
 * @property {[(string | number)[], Cells | null][]} [parts] A map's results or a record's fields, by their keys.
 */

function refuseScatter() {
  throw new Error('this.scatter needs a kernel that scatters; set `scatter: { size, op }`');
}

/** @param {string[]} names */
function whyCopied(names) {
  return `the kernel calls ${names.map(name => `'${name}'`).join(' and ')} directly, so dev mode has to run a copy ` +
    `of it, which has no breakpoints and cannot see the variables around it; write this.${names[0]}(...) to avoid that`;
}

class DevRunner {
  /** The components in a cell of the last result, or 0 before the first call. */
  components = 0;
  texture = null;
  mappedTextures = null;
  placement = { device: 'dev', fallbackReason: null };

  #owner;
  #functions;
  #surface;
  /**
   * The functions that have failed because they got no `this`. From then on their callers are copied.
   * @type {string[]}
   */
  #lostThis = [];
  #callsSinceSeed = 0;
  #hasReportedRead = false;
  #thread = { x: 0, y: 0, z: 0 };
  /** The lines of the latest pass. */
  #log = new Log();
  /** @type {string | null} A warning that waits for the pass to end, since a browser's goes through `console`. */
  #warning = null;
  /** @type {Results | null} */
  #last = null;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#functions = new Functions(owner);
    this.#surface = new Surface(owner);
  }

  /** @param {keyof Settings} name */
  settingChanged(name) {
    if (name === 'randomSeed') this.#callsSinceSeed = 0;
    if (!FUNCTION_SETTINGS.includes(name)) return;
    this.#functions = new Functions(this.#owner);
    this.#lostThis = [];
  }

  /** @param {unknown[]} values */
  run(values) {
    this.#compute(values)?.commit(undefined);
    return this.renderOutput();
  }

  /** @param {unknown[]} values */
  runAsync(values) {
    return this.#watched(() => this.run(values));
  }

  /**
   * @param {unknown} target
   * @param {unknown[]} values
   * @param {boolean} isAsync
   */
  into(target, values, isAsync) {
    const fill = () => this.#fill(/** @type {Target} */ (target), values);
    return isAsync ? this.#watched(fill) : fill();
  }

  /**
   * @param {Target} target
   * @param {unknown[]} values
   */
  #fill(target, values) {
    const { settings } = this.#owner;
    const type = targetType(target, settings);
    const writes = this.#compute(values);
    const { output, result, parts } = this.#lastResults();
    if (output.includes(0)) return fillFromNoCells(target, type, settings, output);
    checkOneResult(result?.components ?? 0, parts !== undefined);
    const { data, components } = /** @type {Cells} */ (result);
    checkFit(target, resultGrid(settings, output, components));
    writes?.commit(target);
    return copyToTarget(target, new type.Type(data));
  }

  /**
   * Runs an async call. The work is done at once, so the only progress to report is its end.
   * @param {() => unknown} work
   */
  async #watched(work) {
    const { onProgress, signal } = this.#owner.settings;
    const result = await work();
    signal?.throwIfAborted();
    onProgress?.(1);
    signal?.throwIfAborted();
    return result;
  }

  /**
   * Runs the cells, and returns their writes for the caller to commit.
   * @param {unknown[]} values
   */
  #compute(values) {
    const call = this.#prepare(values);
    this.#callsSinceSeed++;
    try {
      this.#runPasses(call);
    } finally {
      if (this.#warning) engine.warn(this.#warning);
      this.#warning = null;
      printLines(this.#log.lines);
    }
    return call.writes;
  }

  /** @param {Call} call */
  #runPasses(call) {
    const pass = this.#ownPass(call);
    const { unobserved } = this.#functions;
    // The user's function has run, with its breakpoints. A second pass with a copy captures the mapped values that it
    // bypassed.
    if (unobserved.length > 0 && this.#lostThis.length === 0) pass.mapped = this.#copiedPass(call, unobserved).mapped;
    if (pass.picture) this.#surface.show(pass.picture.pixels);
    else this.#keep(pass, call);
  }

  /** @param {unknown[]} values */
  build(values) {
    this.#prepare(values);
    this.#surface.fitCanvas();
  }

  explain() {
    return 'Device: dev (the function itself, a cell at a time)\n';
  }

  /** @param {unknown[]} values */
  draw(values) {
    return this.run(values);
  }

  renderOutput() {
    if (this.#owner.settings.graphical) return undefined;
    const { settings, output, result, parts } = this.#lastResults();
    const copyOf = (/** @type {Cells | null} */ cells) => {
      if (!cells) return undefined;
      const grid = resultGrid(settings, output, cells.components);
      return (settings.pipeline ? standInFor : present)(new grid.type.Type(cells.data), grid);
    };
    if (!parts) return copyOf(result);
    const record = {};
    for (const [path, cells] of parts) setAt(record, path, copyOf(cells));
    return record;
  }

  /** @returns {never} */
  renderRawOutput() {
    throw new Error('dev mode has no texels; use renderOutput()');
  }

  /** @param {boolean} [flip] */
  getPixels(flip) {
    return this.#surface.getPixels(flip);
  }

  /** @param {boolean} [flip] */
  async getPixelsAsync(flip) {
    return this.getPixels(flip);
  }

  /** @returns {never} */
  emit() {
    throw new Error(`dev mode compiles nothing, so it has no code to show; use another mode, such as 'cpu'`);
  }

  destroy() {
    this.#last = null;
  }

  #lastResults() {
    if (!this.#last) throw new Error('the kernel has no result yet; call run() first');
    return this.#last;
  }

  /**
   * @param {unknown[]} values
   * @returns {Call}
   */
  #prepare(values) {
    const { settings } = this.#owner;
    const { graphical, randomSeed, subKernels, reduce, scatter } = settings;
    followArguments(this.#owner, values);
    const output = outputSizes(this.#owner);
    const cells = output.reduce((product, size) => product * size);
    if (graphical) this.#surface.begin(output[0], output[1]);
    const writes = reduce || scatter ? null : new Writes(this.#owner);
    const viewing = { finder: this.#functions.useFinder, output, report: this.#reportRead.bind(this), writes };
    this.#functions.viewing = viewing;
    // A map may take two passes, which must draw the same numbers.
    const seed = randomSeed ?? (subKernels && Math.random());
    return {
      output,
      cells,
      writes,
      values: viewArguments(values, settings, this.#owner.source, viewing),
      constants: viewConstants(settings, viewing),
      random: seed === null ? null : new RandomStream(seed, this.#callsSinceSeed),
    };
  }

  /**
   * @param {string} read
   * @param {string} extent
   */
  #reportRead(read, extent) {
    if (this.#hasReportedRead) return;
    this.#hasReportedRead = true;
    const axes = Object.entries(this.#thread).slice(0, currentOutput(this.#owner)?.length);
    const cell = axes.map(([axis, index]) => `${axis} = ${index}`).join(', ');
    this.#warning = `out-of-range read in cell ${cell}: ${read} is outside ${extent}, and gives 0`;
  }

  /** @param {Call} call */
  #ownPass(call) {
    if (this.#lostThis.length > 0) return this.#copiedPass(call, this.#lostThis);
    try {
      return this.#pass(call, false);
    } catch (error) {
      const names = this.#functions.thatLostThis(error);
      if (names.length === 0) throw error;
      const pass = this.#copiedPass(call, names);
      this.#lostThis = names;
      engine.warn(whyCopied(names));
      return pass;
    }
  }

  /**
   * @param {Call} call
   * @param {string[]} names The functions that make the copies necessary.
   */
  #copiedPass(call, names) {
    try {
      return this.#pass(call, true);
    } catch (cause) {
      if (!(cause instanceof ReferenceError)) throw cause;
      throw new ReferenceError(`${cause.message}: ${whyCopied(names)}`, { cause });
    }
  }

  /**
   * @param {Call} call
   * @param {boolean} copyCallers
   * @returns {Pass}
   */
  #pass({ output, cells, values, constants, random, writes }, copyCallers) {
    const { graphical, subKernels, scatter } = this.#owner.settings;
    const bins = scatter && new Bins(scatter);
    const returns = new KernelReturns(cells);
    const mapped = new Map(subKernels?.map(({ name }) => [name, new Returns(`the mapped function '${name}'`, cells)]));
    const picture = graphical ? new Picture(output) : null;
    const color = (/** @type {unknown[]} */ ...channels) => {
      if (!picture) throw new Error('this.color needs a graphical kernel; set `graphical: true`');
      picture.set(self.thread, channels);
    };
    const [width, height = 0, depth = 0] = output;
    /** @type {Record<string, any>} */
    const self = { thread: this.#thread, output: { x: width, y: height, z: depth }, constants, color };
    if (bins) self.scatter = (/** @type {unknown[]} */ ...given) => bins.add(given);
    let cell = 0;
    /** @type {(name: string, value: unknown) => void} */
    const record = (name, value) => mapped.get(name)?.set(cell, value);
    writes?.clear();
    this.#log = new Log();
    Patches.during(patches => {
      const kernel = this.#functions.link(self, patches, copyCallers, record);
      // This is set after linking, since a kernel that does not scatter may have an added function of this name.
      self.scatter ??= refuseScatter;
      patchAtomics(patches);
      this.#log.listen(patches, () => Object.values(this.#thread).slice(0, output.length));
      if (random) patches.apply(Math, 'random', { value: () => random.draw(), writable: true });
      for (; cell < cells; cell++) {
        const row = Math.floor(cell / width);
        self.thread = this.#thread = { x: cell % width, y: row % (height || 1), z: Math.floor(row / (height || 1)) };
        random?.startCell(cell);
        const returned = kernel.apply(self, values);
        if (!picture && !bins) returns.set(cell, returned);
      }
    });
    return { returns, mapped, picture, bins };
  }

  /**
   * @param {Pass} pass
   * @param {Call} call
   */
  #keep({ returns, mapped, bins }, { output, writes }) {
    const settings = { ...this.#owner.settings };
    const { returnType, subKernels, reduce } = settings;
    if (returns.fields) return this.#keepRecord(returns.fields, settings, output);
    const given = bins ?? returns.plain.finish(returnType === null ? 1 : returnedComponents(returnType));
    const cells = reduce ? reduceCells(given, output, reduce, reducedAxis(settings)) : given;
    const { components } = cells;
    checkReturnType(settings, components);
    const result = !returns.hasValue && (writes?.hasChanges || writes?.isAllThatTextDoes) ? null : cells;
    /** @type {Results['parts']} */
    const parts = subKernels?.map(({ name, property }) =>
      [[property], /** @type {Returns} */ (mapped.get(name)).finish(components)]);
    parts?.unshift([['result'], result]);
    this.components = components;
    this.#last = { settings, output, result, parts };
  }

  /**
   * @param {NonNullable<KernelReturns['fields']>} fields
   * @param {Settings} settings
   * @param {number[]} output
   */
  #keepRecord(fields, settings, output) {
    const kind = settings.reduce ? 'that reduces' : settings.subKernels && 'with mapped functions';
    if (kind) throw new Error(`A kernel ${kind} cannot return a record; return a number or a vector`);
    this.components = 1;
    /** @type {Results['parts']} */
    const parts = fields.map(({ path, returns }) => [path, returns.finish(1)]);
    this.#last = { settings, output, result: null, parts };
  }
}

module.exports = { DevRunner };
