// Compiles and runs the kernel: all of the playground's use of Weft is here.
// It is a worker so that a slow kernel never holds up typing, and an endless one can be ended.

import { GPU, WebGPUContext } from '/dist/weft.mjs';
import { reword } from './advice.mjs';
import { fitImage, opaqueImage, pixelsOf } from './pixels.mjs';
import { errorAt, readProgram } from './program.mjs';

/** @import { IKernelRunShortcut } from 'weft-gpu' */
/** @import { Job } from './plain-worker.mjs' */
/** @import { Program } from './program.mjs' */

/** @typedef {'gpu' | 'native' | 'webgl2' | 'webgpu'} Mode */

/**
 * @typedef {object} Request A request to draw one frame. Frame 0 starts a new kernel.
 * @property {string} source
 * @property {Mode} mode
 * @property {number} width The length of the picture's longer side.
 * @property {{ time: number, frame: number, pointerX: number, pointerY: number, pressed: boolean }} values
 * @property {boolean} isReported Whether the page will show this frame's time, beside plain JavaScript's.
 * @property {ImageBitmap} [image] The user's image, which is sent only when it changes.
 */

/** @typedef {{ kind: 'error' | 'warning', cause: string, line?: number, column?: number }} Problem */

/**
 * @typedef {object} Build What a kernel became.
 * @property {string[]} parameters
 * @property {string} device
 * @property {string} code
 */

/**
 * @typedef {object} Report
 * @property {string} device The device, as `explain` describes it.
 * @property {string | null} fallbackReason
 * @property {Job} job The same frame, for plain JavaScript to draw.
 */

/**
 * @typedef {object} Frame
 * @property {ImageBitmap} picture
 * @property {number} milliseconds
 * @property {Build} [build] It comes with a kernel's first frame, whose time includes compiling.
 * @property {Report} [report]
 * @property {Problem} [warning]
 */

/** @typedef {Frame | { error: Problem, isFatal: boolean }} Reply */

/**
 * @typedef {object} OpenKernel
 * @property {IKernelRunShortcut} kernel
 * @property {Program} program
 * @property {ImageData | null} fitted The user's image, if the kernel takes it.
 * @property {ImageData | OffscreenCanvas} previous The last frame, in the form that is nearest to the device.
 * @property {boolean} hasColour Whether any frame has set a pixel.
 */

const OFFERED = ['time', 'frame', 'pointerX', 'pointerY', 'pressed', 'image', 'previous'];

const NO_COLOUR = 'The kernel, which is the last function, sets no colour. ' +
  'Call `this.color(red, green, blue)` in it, with each from 0 to 1';

/** @type {Partial<Record<Mode, GPU>>} A canvas keeps its kind of context, so each mode has a GPU and a canvas. */
const gpus = {};

/** @type {OpenKernel | null} */
let current = null;
/** @type {ImageBitmap} */
let image;
/** @type {Problem | undefined} */
let warning;

// Weft's warnings go to the console, so a warning's line and column have to be parsed from its text.
console.warn = message => {
  const [, line, column] = message.match(/at line (\d+), column (\d+)/)?.map(Number) ?? [];
  warning ??= { kind: 'warning', cause: reword(message, OFFERED), ...current?.program.locate({ line, column }) };
};

/** @param {Request} request */
function openKernel({ source, mode, width }) {
  current?.kernel.destroy();
  current = null;
  warning = undefined;
  const program = readProgram(source);
  const unknown = program.parameters.find(({ text }) => !OFFERED.includes(text));
  if (unknown) {
    const names = OFFERED.map(name => `\`${name}\``).join(', ');
    throw errorAt(`The last function is the kernel, and its parameters are chosen from ${names}`, unknown);
  }
  const fitted = program.parameters.some(({ text }) => text === 'image') ? fitImage(image, width) : null;
  const previous = new ImageData(fitted?.width ?? width, fitted?.height ?? width * 3 / 4);
  const gpu = gpus[mode] ??= new GPU({ mode, canvas: new OffscreenCanvas(1, 1) });
  const kernel = gpu.createKernel(program.wrapper, { graphical: true, output: [previous.width, previous.height] });
  return current = { kernel, program, fitted, previous, hasColour: false };
}

/**
 * Calls the kernel, and returns how many milliseconds its picture took.
 * @param {IKernelRunShortcut} kernel
 * @param {any[]} given
 */
async function timeCall(kernel, given) {
  const start = performance.now();
  await kernel(...given);
  if (kernel.device === 'webgpu') await (await WebGPUContext.acquire()).device.queue.onSubmittedWorkDone();
  // A call returns before the GPU is done, and so does gl.finish(). Reading a pixel has to wait.
  const gl = kernel.device === 'gl' ? /** @type {WebGL2RenderingContext} */ (kernel.context) : null;
  gl?.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  if (gl?.isContextLost()) throw new Error('The browser reset the GPU, perhaps because this kernel ran for too long');
  return performance.now() - start;
}

/**
 * Returns the kernel's code, or why it cannot be shown. The picture is good in either case.
 * @param {IKernelRunShortcut} kernel
 * @param {any[]} given
 */
function codeOf(kernel, given) {
  try {
    return kernel.emit(kernel.device === 'gl' ? 'glsl' : kernel.device === 'webgpu' ? 'wgsl' : 'lir', ...given);
  } catch (/** @type {any} */ { message }) {
    return `// ${message}`;
  }
}

/**
 * @param {Request} request
 * @returns {Promise<Frame>}
 */
async function draw(request) {
  const reused = request.values.frame > 0 && current;
  const opened = reused || openKernel(request);
  const { kernel, program, fitted, previous } = opened;
  const { width, height } = previous;
  const parameters = program.parameters.map(({ text }) => text);
  /** @type {Record<string, any>} */
  const offered = { ...request.values, image: fitted, previous };
  const given = parameters.map(name => offered[name]);
  // The call draws over the previous frame, so that is copied first.
  const values = request.isReported && given.map(value => (value === kernel.canvas ? pixelsOf(value) : value));

  const milliseconds = await timeCall(kernel, given);
  const device = String(kernel.device);
  const readBytes = async () => /** @type {Uint8ClampedArray} */ (await kernel.getPixels());
  opened.hasColour ||= (await readBytes()).some(Boolean);
  opened.previous = device === 'gl' ? kernel.canvas : opaqueImage(await readBytes(), width, height);
  const picture = await createImageBitmap(opened.previous);

  /** @type {Frame} */
  const frame = { picture, milliseconds, warning };
  if (!opened.hasColour) frame.warning = { ...program.place, kind: 'warning', cause: NO_COLOUR };
  if (!reused) frame.build = { parameters, device, code: codeOf(kernel, given) };
  if (values) {
    const { declarations, inputs, call } = program;
    const job = { declarations, inputs, call, width, height, values };
    frame.report = { device: kernel.explain().split('\n')[0], fallbackReason: kernel.fallbackReason, job };
  }
  return frame;
}

/** @param {MessageEvent<Request>} event */
onmessage = async ({ data: request }) => {
  image = request.image ?? image;
  try {
    const frame = await draw(request);
    postMessage(frame, { transfer: [frame.picture] });
  } catch (/** @type {any} */ { message, line, column }) {
    const isFatal = Boolean(gpus[request.mode]?.context?.isContextLost?.());
    const place = current?.program.locate({ line, column }) ?? { line, column };
    postMessage({ error: { kind: 'error', cause: reword(message, OFFERED), ...place }, isFatal });
  }
};
