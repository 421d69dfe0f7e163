// Makes the engine's plan for a gradient, and gives the gradients that it finds to their targets.
'use strict';

const engine = require('../engine');
const { Frame } = require('../engine/frame');
const { addResultArray, addResultTexture } = require('../values/plan-results');
const { gridOf } = require('../values/results');

/** @import { DeviceHandle, Handle, ResultGrid } from '../engine/types' */
/** @import { Target } from './targets' */

/**
 * Fills an empty handle with the gradient of a plan.
 * @param {Handle} handle
 * @param {Handle} forward
 * @param {number} inputCount
 * @param {number[]} wrt
 */
function fillWithGradient(handle, forward, inputCount, wrt) {
  Frame.use(frame => {
    frame.addHandle(forward);
    frame.addHandle(handle);
    for (const count of [inputCount, wrt.length, ...wrt]) frame.addCount(count);
    engine.createGradient(frame);
  });
}

/**
 * Returns an empty handle for the gradient of a plan on a device.
 * @param {DeviceHandle} device
 * @returns {Handle}
 */
function handleOn(device) {
  return Object.assign(engine.createHandle(), { device, link: device.link });
}

/**
 * Adds a result to the frame for each target, and returns a function to call once the results are there.
 * @param {Frame} frame
 * @param {Target[]} targets
 * @param {ResultGrid[]} grids What the engine gives for each.
 * @param {DeviceHandle} device
 * @param {(target: Target) => boolean} isWhole Whether nothing else adds to a target, which may then stay on a GPU.
 */
function addGradients(frame, targets, grids, device, isWhole) {
  const endings = targets.map((target, index) => {
    const { sizes, type, components, elements } = grids[index];
    if (elements !== target.elements) throw new TypeError('an argument has changed while the call was reading it');
    if (!target.textureGrid || !isWhole(target)) {
      const data = addResultArray(frame, grids[index]);
      return () => target.add(data);
    }
    const { shape } = target.textureGrid;
    const texture = addResultTexture(frame, gridOf(sizes, type, { components, shape }), device);
    return () => void (target.gradient = texture);
  });
  return () => endings.forEach(end => end());
}

module.exports = { addGradients, fillWithGradient, handleOn };
