// Implements the OpenGL ES functions that src/backend/gl/api.h lists, on the WebGL context that C has entered.
'use strict';

const { Arena } = require('./arena');
const { GlDevice } = require('./gl-device');
const { heap, putText, textAt, viewAt } = require('./instance');

/** @typedef {WebGLProgram & { locations: (WebGLUniformLocation | null)[], hasDrawn?: boolean }} Program */

const EXTENSIONS = 0x1f03;
const UNMASKED_RENDERER = 0x9246;
const FLOAT_TARGETS = 'EXT_color_buffer_float';

// ReadPixels must overwrite a marker. There are two, because the true result may equal one of them.
const MARKS = [0x7fedcba9, 0xffabcdef];

// These map GL's enums: each type to its weft_element, and each format to its number of channels.
/** @type {Record<number, number>} */
const ELEMENTS = { 0x1406: 0, 0x1400: 2, 0x1401: 3, 0x1402: 4, 0x1403: 5, 0x1404: 6, 0x1405: 7 };
/** @type {Record<number, number>} */
const CHANNELS = { 0x1903: 1, 0x8d94: 1, 0x8227: 2, 0x8228: 2, 0x1908: 4, 0x8d99: 4 };

// These are unset outside `enter` and `leave`, so as not to keep a context alive.
let glDevice = /** @type {GlDevice} */ (/** @type {unknown} */ (null));
let gl = /** @type {WebGL2RenderingContext} */ (/** @type {unknown} */ (null));
/** @type {Program} */
let programInUse;

/** @type {Map<string, number>} The address of each string that GetString has returned. GL's strings are never freed. */
const strings = new Map();

/** @param {object | null} object */
function nameOf(object) {
  const name = glDevice.unusedNames.pop() ?? glDevice.objects.length;
  glDevice.objects[name] = object;
  return name;
}

/** @param {number} name */
function objectAt(name) {
  return glDevice.objects[name];
}

/** @param {number} name The object's GL name, which becomes free for reuse. */
function takeObject(name) {
  const object = objectAt(name);
  glDevice.objects[name] = null;
  if (name) glDevice.unusedNames.push(name);
  return object;
}

/** @type {(address: number, value: unknown) => void} */
function putWord(address, value) {
  heap.words[address / 4] = Number(value);
}

/** @type {(address: number, count: number) => Uint32Array} */
const wordsAt = (address, count) => heap.words.subarray(address / 4, address / 4 + count);

/** @type {(count: number, format: number, type: number, address: number) => ArrayBufferView} */
const texelsAt = (count, format, type, address) => viewAt(ELEMENTS[type], address, count * CHANNELS[format]);

/** @param {number} name */
function stringNamed(name) {
  if (name === EXTENSIONS) return gl.getExtension(FLOAT_TARGETS) ? FLOAT_TARGETS : '';
  const isMasked = name === gl.RENDERER && gl.getParameter(name) === 'WebKit WebGL';
  return String(gl.getParameter(isMasked && gl.getExtension('WEBGL_debug_renderer_info') ? UNMASKED_RENDERER : name));
}

/**
 * A lost context returns null for a new object and throws when it is given that null, so these check `isLost`.
 * @type {Record<string, (...values: number[]) => unknown>}
 */
const glImports = {
  enter(number) {
    const found = GlDevice.at(number);
    if (!found || found.isLost) return false;
    ({ gl } = glDevice = found);
    glDevice.enter();
    return true;
  },

  leave() {
    glDevice.leave();
    glDevice = gl = programInUse = /** @type {any} */ (null);
  },

  SetFence: () => glDevice.setFence(),
  IsPastFence: () => glDevice.isPastFence(),
  Finish: () => glDevice.finish(),
  Flush: () => gl.flush(),
  Enable: capability => gl.enable(capability),
  Disable: capability => gl.disable(capability),
  PixelStorei: (name, value) => gl.pixelStorei(name, value),
  Scissor: (x, y, width, height) => gl.scissor(x, y, width, height),
  Viewport: (x, y, width, height) => gl.viewport(x, y, width, height),
  GetError: () => glDevice.takeError(),

  DrawArrays(mode, first, count) {
    gl.drawArrays(mode, first, count);
    glDevice.hasUntriedWork ||= !programInUse.hasDrawn;
    programInUse.hasDrawn = true;
  },

  GetIntegerv(name, address) {
    const value = gl.getParameter(name);
    putWord(address, value?.[0] ?? value);
  },

  GetString(name) {
    const text = stringNamed(name);
    if (!strings.has(text)) strings.set(text, new Arena().text(text));
    return strings.get(text);
  },

  GenFramebuffers: (_one, address) => putWord(address, nameOf(glDevice.framebuffer = gl.createFramebuffer())),
  BindFramebuffer: (target, name) => gl.bindFramebuffer(target, objectAt(name)),
  DrawBuffers: (count, address) => gl.drawBuffers([...wordsAt(address, count)]),
  FramebufferTextureLayer: (target, at, name, level, layer) =>
    gl.framebufferTextureLayer(target, at, objectAt(name), level, layer),

  // Asking would wait for the GPU process, and using an incomplete framebuffer gives an error anyway.
  CheckFramebufferStatus: () => gl.FRAMEBUFFER_COMPLETE,

  GenTextures: (_one, address) => putWord(address, nameOf(gl.createTexture())),
  DeleteTextures: (_one, address) => gl.deleteTexture(takeObject(heap.words[address / 4])),
  BindTexture: (target, name) => gl.bindTexture(target, objectAt(name)),
  TexParameteri: (target, name, value) => gl.texParameteri(target, name, value),

  ActiveTexture(unit) {
    gl.activeTexture(unit);
    if (glDevice.isExposed) gl.bindSampler(unit - gl.TEXTURE0, null);
  },

  TexStorage3D(target, levels, format, width, height, depth) {
    glDevice.settle();
    gl.texStorage3D(target, levels, format, width, height, depth);
    glDevice.mayHaveFailed = glDevice.hasUntriedWork = true;
  },

  TexSubImage3D(target, level, x, y, z, width, height, depth, format, type, address) {
    const texels = texelsAt(width * height * depth, format, type, address);
    gl.texSubImage3D(target, level, x, y, z, width, height, depth, format, type, texels);
  },

  ReadPixels(x, y, width, height, format, type, address) {
    const texels = texelsAt(width * height, format, type, address);
    const last = (address + texels.byteLength) / 4 - 1;
    // A read that fails leaves the memory alone, and if the GPU process has died the browser says so only later.
    const isRead = MARKS.some(mark => {
      heap.words[last] = mark;
      gl.readPixels(x, y, width, height, format, type, texels);
      return heap.words[last] !== mark;
    });
    glDevice.noteRead(isRead, texels.byteLength);
  },

  CreateShader: kind => nameOf(gl.createShader(kind)),
  DeleteShader: name => gl.deleteShader(takeObject(name)),
  ShaderSource: (name, _one, texts) =>
    glDevice.isLost || gl.shaderSource(objectAt(name), textAt(heap.words[texts / 4])),
  CompileShader: name => glDevice.isLost || gl.compileShader(objectAt(name)),
  GetShaderiv: (name, what, address) =>
    putWord(address, !glDevice.isLost && gl.getShaderParameter(objectAt(name), what)),
  GetShaderInfoLog: (name, capacity, _length, address) =>
    glDevice.isLost || putText(gl.getShaderInfoLog(objectAt(name)) ?? '', address, capacity),

  CreateProgram: () => nameOf(Object.assign(gl.createProgram() ?? {}, { locations: [] })),
  DeleteProgram: name => glDevice.isLost || gl.deleteProgram(takeObject(name)),
  AttachShader: (name, shader) => glDevice.isLost || gl.attachShader(objectAt(name), objectAt(shader)),
  LinkProgram: name => glDevice.isLost || gl.linkProgram(objectAt(name)),
  GetProgramiv: (name, what, address) =>
    putWord(address, !glDevice.isLost && gl.getProgramParameter(objectAt(name), what)),
  GetProgramInfoLog: (name, capacity, _length, address) =>
    glDevice.isLost || putText(gl.getProgramInfoLog(objectAt(name)) ?? '', address, capacity),
  UseProgram: name => gl.useProgram(programInUse = objectAt(name)),

  GetUniformLocation(name, text) {
    const program = objectAt(name);
    return program.locations.push(gl.getUniformLocation(program, textAt(text))) - 1;
  },

  Uniform1i: (location, value) => gl.uniform1i(programInUse.locations[location], value),
  Uniform4uiv: (location, count, address) =>
    gl.uniform4uiv(programInUse.locations[location], wordsAt(address, 4 * count)),
};

module.exports = { glImports };
