// Groups the output bindings of one kernel, and remembers its last result for `renderOutput` and `kernel.texture`.
'use strict';

const { rawTexels } = require('../compat/texels');
const { resultGrid, resultOfNoCells } = require('../settings/output');
const { Storage } = require('../values/storage');
const { kernelTextureTemplate } = require('../values/texture-factory');
const { ArrayBinding, MapBinding, NoBinding, TextureBinding } = require('./output-bindings');

/** @import { TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { DeviceHandle } from '../engine/types' */
/** @import { Owner } from '../settings/types' */
/** @import { Texture } from '../values/texture' */

/** Holds the bindings of all a kernel's results. It is replaced when their types or sizes change. */
class Outputs {
  #owner;
  /** @type {(ArrayBinding | TextureBinding | NoBinding)[]} */
  #bindings;
  /** The only binding, or for a kernel map or a record the MapBinding of them all. */
  #binding;
  #isGraphical;
  /** Whether a call gives textures. A graphical kernel draws on one even if it does not. */
  #givesTextures;
  /**
   * The destinations of the last call, or null before the first. `#latest` is what that call returned.
   * @type {any}
   */
  #destinations = null;
  /** @type {any} */
  #latest;

  /**
   * @param {Owner} owner
   * @param {number[]} sizes The sizes of the kernel's grid.
   * @param {number[]} components The components in a cell of each result, or 0 for one that is absent.
   * @param {string[] | null} fields The field that each holds, if the kernel returns a record.
   */
  constructor(owner, sizes, components, fields) {
    const { graphical, pipeline, subKernels } = owner.settings;
    this.#owner = owner;
    this.#isGraphical = graphical;
    this.#givesTextures = pipeline && owner.mode.textures;
    this.#bindings = components.map(count => {
      const grid = resultGrid(owner.settings, sizes, count || 1);
      if (count === 0) return new NoBinding(grid);
      if (graphical || this.#givesTextures) return new TextureBinding(kernelTextureTemplate(owner, grid));
      return new ArrayBinding(grid, pipeline);
    });
    const paths = fields?.map(field => field.split('.')) ??
      (subKernels && [['result'], ...subKernels.map(({ property }) => [property])]);
    this.#binding = paths ? new MapBinding(this.#bindings, paths) : this.#bindings[0];
  }

  /**
   * Adds the results to a frame, and returns their destinations.
   * @param {Frame} frame
   * @param {unknown[]} values The call's arguments.
   * @param {boolean} isMutable Whether to overwrite the last results.
   * @param {boolean} isAsync
   */
  begin(frame, values, isMutable, isAsync) {
    frame.addCount(this.#bindings.length);
    return this.#binding.begin(frame, values, isMutable, isAsync);
  }

  /**
   * Adds places for the results to the frame of a repeated call, and returns them.
   * @param {Frame} frame
   * @param {boolean} isMutable
   */
  reserve(frame, isMutable) {
    frame.addCount(this.#bindings.length);
    return this.#binding.reserve(frame, isMutable);
  }

  /**
   * Works like `begin`, for a frame that has places for the results.
   * @param {Frame} frame
   * @param {any} places What `reserve` returned.
   * @param {unknown[]} values
   * @param {boolean} isMutable
   */
  patch(frame, places, values, isMutable) {
    return this.#binding.patch(frame, places, values, isMutable);
  }

  /**
   * Returns the result of the call.
   * @param {any} destinations The destinations that `begin` returned.
   * @param {boolean} isMutable
   */
  end(destinations, isMutable) {
    const result = this.#binding.end(destinations, isMutable);
    this.#destinations = destinations;
    this.#latest = result;
    return this.#isGraphical && !this.#givesTextures ? undefined : result;
  }

  /** Returns the result of a call whose grid has no cells, for which the engine runs nothing. */
  endWithNoCells() {
    const { device, settings } = this.#owner;
    const destinations = this.#bindings.map(binding => {
      const { grid } = binding;
      if (binding instanceof NoBinding) return grid;
      const data = resultOfNoCells(settings, grid);
      return this.#givesTextures ? Storage.filled(/** @type {DeviceHandle} */ (device), grid, { data }) : data;
    });
    return this.end(this.#binding instanceof MapBinding ? destinations : destinations[0], false);
  }

  /**
   * Whether the results are arrays, which an async call must withhold until they are filled. A texture can be handed
   * out at once, because whatever reads it waits for it.
   */
  get isOfArrays() {
    return !this.#givesTextures && !this.#isGraphical;
  }

  /** Returns the last call's result, again. */
  latest() {
    if (!this.#destinations) throw new Error('the kernel has no result to read; call run() first');
    if (this.#isGraphical && !this.#givesTextures) return undefined;
    return this.#binding instanceof MapBinding ? { ...this.#latest } : this.#latest;
  }

  rawTexels() {
    this.latest();
    if (this.#bindings[0] instanceof NoBinding) throw new Error('the kernel returns nothing, so it has no texels');
    const destination = this.#destinationOf(0);
    const data = /** @type {TypedArray} */ (destination instanceof Storage ? destination.read() : destination);
    return rawTexels(this.#bindings[0].grid, data);
  }

  /**
   * Returns the last results as textures, because in gpu.js every result passes through one. Before the first call they
   * hold zeros.
   * @returns {(Texture | null)[]}
   */
  get textures() {
    return this.#bindings.map((binding, at) => {
      if (binding instanceof NoBinding) return null;
      if (binding instanceof TextureBinding && binding.texture) return binding.texture;
      const template = kernelTextureTemplate(this.#owner, binding.grid);
      const data = /** @type {TypedArray} */ (this.#destinationOf(at));
      const storage = Storage.filled(template.device, template.grid, { data });
      if (binding instanceof TextureBinding) return binding.end(storage, !this.#owner.settings.immutable);
      return new template.Class(template, storage);
    });
  }

  /** The storage of the last picture that a graphical kernel drew, or null. */
  get picture() {
    const [binding] = this.#bindings;
    return this.#isGraphical && binding instanceof TextureBinding ? binding.storage : null;
  }

  close() {
    if (this.#isGraphical && !this.#givesTextures) /** @type {TextureBinding} */ (this.#bindings[0]).texture?.delete();
    for (const binding of this.#bindings) binding.close();
  }

  /**
   * @param {number} index The index of a result.
   * @returns {TypedArray | Storage | undefined}
   */
  #destinationOf(index) {
    return (this.#binding instanceof MapBinding ? this.#destinations?.[index] : this.#destinations) ?? undefined;
  }
}

module.exports = { Outputs };
