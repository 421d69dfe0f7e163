// Writes the result of a call into the target of `kernel.into`, which is the caller's typed array or texture.
'use strict';

const { MAX_COMPONENTS } = require('../base/element-types');
const engine = require('../engine');
const { resultGrid, resultOfNoCells } = require('../settings/output');
const { Storage, freshArray } = require('../values/storage');
const { Texture } = require('../values/texture');
const { WebGPUBufferResult } = require('../values/webgpu-result');
const { checkFit } = require('./into-checks');

/** @import { ElementType } from '../base/element-types' */
/** @import { TypedArray } from '../base/objects' */
/** @import { Frame } from '../engine/frame' */
/** @import { ResultGrid, Watcher } from '../engine/types' */
/** @import { Settings } from '../settings/types' */
/** @import { Target } from './into-checks' */

/**
 * Returns how many numbers a cell must have for a result to fill the target, or 1 if no count will do.
 * @param {Target} target
 * @param {number} cells
 */
function impliedComponents(target, cells) {
  const count = target instanceof Texture ? Texture.gridOf(target).components : target.length / cells;
  return Number.isInteger(count) && count >= 1 && count <= MAX_COMPONENTS ? count : 1;
}

/**
 * @param {Frame} frame
 * @param {Texture} texture
 * @param {Watcher | null} watcher
 */
function fillTexture(frame, texture, watcher) {
  const { link } = frame.target;
  if (link && !(texture instanceof WebGPUBufferResult && WebGPUBufferResult.linkOf(texture) === link)) {
    throw new TypeError(`the target of into() is a texture of another device, which a kernel on WebGPU cannot fill`);
  }
  const grid = Texture.gridOf(texture);
  // If a clone, a constant or an argument has the storage, it must keep its values, so the texture gets new storage.
  const isUnshared = texture.texture.references === 1 && !frame.hasArgument(texture.texture.handle);
  const storage = isUnshared ? texture.texture : new Storage(grid);
  storage.addAsResult(frame);
  const promise = watcher ? engine.submit(frame, storage, () => texture, watcher) : engine.run(frame);
  if (storage !== texture.texture) Texture.moveTo(texture, storage);
  return promise ?? texture;
}

/**
 * Fills a typed array in the background. The user could detach the array meanwhile, so the task writes to memory of its
 * own, which is copied at the end.
 * @param {Frame} frame
 * @param {TypedArray} data
 * @param {ResultGrid} grid
 * @param {Watcher} watcher
 */
function fillArrayLater(frame, data, grid, watcher) {
  const checkTarget = () => {
    if (data.length !== grid.elements) throw new TypeError('the target of into() was detached or resized');
  };
  if (frame.target.link) {
    const result = freshArray(grid);
    frame.addResultArray(result.buffer, grid);
    return engine.submit(frame, result, () => (checkTarget(), data.set(result), data), watcher);
  }
  const storage = new Storage(grid);
  storage.addAsResult(frame);
  return engine.submit(frame, storage, () => {
    checkTarget();
    engine.readBuffer(storage.handle, data);
    storage.release();
    return data;
  }, watcher, true);
}

/**
 * Runs the call, and returns the target or a promise of it.
 * @param {Frame} frame A frame that holds a kernel and its arguments.
 * @param {Target} target
 * @param {ResultGrid} grid The grid of the result, which fits the target.
 * @param {Watcher | null} watcher It is null unless the call is async.
 */
function fillTarget(frame, target, grid, watcher) {
  frame.addCount(1);
  if (target instanceof Texture) return fillTexture(frame, target, watcher);
  if (watcher) return fillArrayLater(frame, target, grid, watcher);
  frame.addResultView(target, grid);
  engine.run(frame);
  return target;
}

/**
 * Fills the target with values that JavaScript has computed.
 * @param {Target} target
 * @param {TypedArray} data An array of the target's type and size.
 */
function copyToTarget(target, data) {
  if (target instanceof Texture) Texture.refill(target, data);
  else target.set(data);
  return target;
}

/**
 * Fills the target with the result of a grid that has no cells. Nothing runs, so only the target shows how many
 * components a cell has.
 * @param {Target} target
 * @param {ElementType} type
 * @param {Settings} settings
 * @param {number[]} sizes The sizes of the kernel's grid.
 */
function fillFromNoCells(target, type, settings, sizes) {
  const grid = resultGrid(settings, sizes, impliedComponents(target, resultGrid(settings, sizes, 1).elements), type);
  checkFit(target, grid);
  return copyToTarget(target, resultOfNoCells(settings, grid));
}

module.exports = { copyToTarget, fillFromNoCells, fillTarget, impliedComponents };
