// Compiles and runs the kernel: all of the playground's own use of Weft is here.
// It is a worker so that a slow kernel never holds up typing, and an endless one can be ended.

import { GPU, WebGPUContext } from '/dist/weft.mjs';
import { reword } from './advice.mjs';
import { fitImage, opaqueImage, pixelsOf } from './pixels.mjs';
import { errorAt, readProgram } from './program.mjs';
import { fetchRequired, isScript, locateInScript, startScript } from './script.mjs';

/** @import { IKernelRunShortcut } from 'weft-gpu' */
/** @import { Job } from './plain-worker.mjs' */
/** @import { Program } from './program.mjs' */
/** @import { Script } from './script.mjs' */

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
 * @property {Job} [job] The same frame, for plain JavaScript to draw. A whole program has none.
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
 * @property {Program} [program] The text, if it is one kernel.
 * @property {Script['advance']} [advance] The rest of a frame's work, if the text is a whole program.
 * @property {ImageData | null} fitted The user's image, if the kernel takes it.
 * @property {ImageData | OffscreenCanvas} previous The last frame, in the form that is nearest to the device.
 * @property {boolean} hasColour Whether any frame has set a pixel.
 */

const OFFERED = ['time', 'frame', 'pointerX', 'pointerY', 'pressed', 'image', 'previous'];
const OFFERED_TO_SCRIPTS = ['time', 'frame', 'pointerX', 'pointerY', 'pressed'];

const NO_COLOUR = 'The kernel, which is the last function, sets no colour. ' +
  'Call `this.color(red, green, blue)` in it, with each from 0 to 1';

const PROMISES = ' (On WebGPU every call gives a promise. For a program that awaits none, choose another device.)';

/** @type {Partial<Record<Mode, GPU>>} A canvas keeps its kind of context, so each mode has a GPU and a canvas. */
const gpus = {};

/** @type {OpenKernel | null} */
let current = null;
let latestSource = '';
/** @type {ImageBitmap} */
let image;
/** @type {Problem | undefined} */
let warning;

// Weft's warnings go to the console, so a warning's line and column have to be parsed from its text.
console.warn = message => {
  const [, line, column] = message.match(/at line (\d+), column (\d+)/)?.map(Number) ?? [];
  warning ??= { kind: 'warning', ...describe({ name: 'Warning', message, line, column }) };
};

/**
 * Returns a problem's cause and its place in the text. A whole program can follow Weft's own advice.
 * @param {Error & Partial<import('./program.mjs').Place>} problem
 */
function describe(problem) {
  const { message, line, column } = problem;
  if (isScript(latestSource)) return { cause: message.split('\n')[0], ...locateInScript(latestSource, problem) };
  return { cause: reword(message, OFFERED), ...current?.program?.locate({ line, column }) ?? { line, column } };
}

/**
 * Returns a mode's GPU, with nothing left in it of an earlier text.
 * @param {Mode} mode
 */
function clearedGpu(mode) {
  for (const kernel of Object.values(gpus).flatMap(gpu => gpu.kernels)) kernel.destroy();
  const gpu = gpus[mode] ??= new GPU({ mode, canvas: new OffscreenCanvas(1, 1) });
  return gpu.setScope({}).setFunctions([]);
}

/**
 * @param {Request} request
 * @returns {OpenKernel}
 */
function openKernel({ source, mode, width }) {
  current = null;
  latestSource = source;
  warning = undefined;
  const gpu = clearedGpu(mode);
  if (isScript(source)) {
    const { advance, draw: kernel } = startScript(source, gpu, width, width * 3 / 4);
    const [across, down] = /** @type {number[]} */ (kernel.output);
    return current = { kernel, advance, fitted: null, previous: new ImageData(across, down), hasColour: true };
  }
  const program = readProgram(source);
  const unknown = program.parameters.find(({ text }) => !OFFERED.includes(text));
  if (unknown) {
    const names = OFFERED.map(name => `\`${name}\``).join(', ');
    throw errorAt(`The last function is the kernel, and its parameters are chosen from ${names}`, unknown);
  }
  const fitted = program.parameters.some(({ text }) => text === 'image') ? fitImage(image, width) : null;
  const previous = new ImageData(fitted?.width ?? width, fitted?.height ?? width * 3 / 4);
  const kernel = gpu.createKernel(program.wrapper, { graphical: true, output: [previous.width, previous.height] });
  return current = { kernel, program, fitted, previous, hasColour: false };
}

/**
 * Calls the kernel, and returns how many milliseconds its picture took.
 * @param {OpenKernel} opened
 * @param {any[]} given
 * @param {Request['values']} values
 */
async function timeCall({ kernel, advance }, given, values) {
  const start = performance.now();
  await advance?.(values);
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
  if (!reused) await fetchRequired(request.source);
  const opened = reused || openKernel(request);
  const { kernel, program, fitted, previous } = opened;
  const { width, height } = previous;
  const parameters = program?.parameters.map(({ text }) => text) ?? [];
  /** @type {Record<string, any>} */
  const offered = { ...request.values, image: fitted, previous };
  const given = parameters.map(name => offered[name]);
  // The call draws over the previous frame, so that is copied first.
  const values = request.isReported && given.map(value => (value === kernel.canvas ? pixelsOf(value) : value));

  const milliseconds = await timeCall(opened, given, request.values);
  const device = String(kernel.device);
  const readBytes = async () => /** @type {Uint8ClampedArray} */ (await kernel.getPixels());
  opened.hasColour ||= (await readBytes()).some(Boolean);
  opened.previous = device === 'gl' ? kernel.canvas : opaqueImage(await readBytes(), width, height);
  const picture = await createImageBitmap(opened.previous);

  /** @type {Frame} */
  const frame = { picture, milliseconds, warning };
  if (!opened.hasColour) frame.warning = { ...program?.place, kind: 'warning', cause: NO_COLOUR };
  if (!reused) {
    frame.build = { parameters: program ? parameters : OFFERED_TO_SCRIPTS, device, code: codeOf(kernel, given) };
  }
  if (values) {
    const job = program &&
      { declarations: program.declarations, inputs: program.inputs, call: program.call, width, height, values };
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
  } catch (/** @type {any} */ error) {
    const isFatal = Boolean(gpus[request.mode]?.context?.isContextLost?.());
    const problem = describe(error instanceof Error ? error : new Error(error));
    if (request.mode === 'webgpu' && isScript(request.source)) problem.cause += PROMISES;
    postMessage({ error: { kind: 'error', ...problem }, isFatal });
  }
};
