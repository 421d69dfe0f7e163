// Creates WebGL contexts, and releases those that destroyed GPUs have abandoned.
//
// Past about 16 contexts the browser ends the oldest, which may be in use, and it does not collect garbage first.
'use strict';

const { failure } = require('./arena');
const { GlDevice } = require('./gl-device');

/** @import { CanvasSettings } from '../types' */

// As in gpu.js the canvas is opaque. It keeps its picture, so that it can be saved or be an argument at any time.
const ATTRIBUTES = { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true };

// The latest abandoned contexts are kept, since a program may yet show or save their pictures.
const MAX_ABANDONED = 3;

/** @type {WeakRef<GlDevice>[]} The contexts that their owners have abandoned, oldest first. */
let abandoned = [];

function makeRoom() {
  abandoned = abandoned.filter(each => each.deref()?.isLost === false);
  const unseen = abandoned.map(each => each.deref())
    .filter(each => !(/** @type {any} */ (each?.gl.canvas)?.isConnected));
  for (const glDevice of unseen.slice(0, -MAX_ABANDONED)) glDevice?.release();
}

function newCanvas() {
  const { document, OffscreenCanvas } = globalThis;
  return document?.createElement('canvas') ?? (OffscreenCanvas && new OffscreenCanvas(1, 1));
}

/** Returns a device on a new context, or null if the browser has no WebGL 2 or will not give it now. */
function newGlDevice() {
  makeRoom();
  const gl = contextAmong({ canvas: newCanvas() });
  return gl && !gl.isContextLost() ? new GlDevice(gl) : null;
}

/**
 * Returns whether a context has the attributes that Weft asks for. If not, the program made it.
 * @param {any} gl
 */
function hasOurAttributes(gl) {
  const attributes = gl.getContextAttributes();
  return Object.entries(ATTRIBUTES).every(([name, value]) => attributes?.[name] === value);
}

/** @param {CanvasSettings} given */
function contextAmong({ canvas, context }) {
  return typeof context?.createShader === 'function' ? context : canvas?.getContext?.('webgl2', ATTRIBUTES);
}

/**
 * Returns the device for the program's canvas or context. It is null if WebGL cannot draw there, as on a canvas that
 * has a 2D context.
 * @param {CanvasSettings} given
 * @param {object} user
 */
function glDeviceFor({ canvas, context }, user) {
  const gl = contextAmong({ canvas, context });
  if (!gl && canvas?.getContext && !canvas.getContext('2d')) {
    throw failure('DEVICE', 'The canvas has a context of another kind, such as WebGL 1. Weft needs WebGL 2: ' +
    `pass a fresh canvas, or ask it for 'webgl2'`);
  }
  if (!gl?.createShader) return null;
  if (!gl.texStorage3D) {
    throw failure('DEVICE', `The context is WebGL 1, and Weft needs WebGL 2: use canvas.getContext('webgl2')`);
  }
  const known = GlDevice.of(gl);
  const glDevice = known ?? new GlDevice(gl);
  glDevice.isUsedByProgram ||= gl === context || (!known && !hasOurAttributes(gl));
  if (known ? reclaim(known) : !glDevice.isUsedByProgram) glDevice.owner = user;
  else if (glDevice.owner !== user) glDevice.owner = null;
  makeRoom();
  return glDevice.expose();
}

/**
 * @param {GlDevice} glDevice
 * @param {object} user
 */
function abandon(glDevice, user) {
  if (glDevice.owner !== user) return;
  reclaim(glDevice);
  abandoned.push(new WeakRef(glDevice));
}

/**
 * Takes a context off the abandoned list, and returns whether it was on it.
 * @param {GlDevice} glDevice
 */
function reclaim(glDevice) {
  const at = abandoned.findIndex(each => each.deref() === glDevice);
  if (at >= 0) abandoned.splice(at, 1);
  return at >= 0;
}

module.exports = { abandon, contextAmong, glDeviceFor, newCanvas, newGlDevice, reclaim };
