// Compiles and runs the kernel: all of the playground's use of Weft is here.
// It is a worker so that a slow kernel never holds up typing, and an endless one can be ended.

import { GPU } from '/dist/weft.mjs';

/**
 * @typedef {object} Request A request to draw one frame. Frame 0 starts a new kernel.
 * @property {string} source
 * @property {number} width The length of the picture's longer side.
 * @property {{ time: number, frame: number, pointerX: number, pointerY: number, pressed: boolean }} values
 * @property {ImageBitmap} [image] The user's image, which is sent only when it changes.
 */

/** @typedef {{ kind: 'error' | 'warning', cause: string, line?: number, column?: number }} Problem */

/**
 * @typedef {object} Build What a kernel became.
 * @property {string[]} parameters
 * @property {boolean} isOnWebGL
 * @property {string | null} fallbackReason
 * @property {string} code
 */

/**
 * @typedef {object} Frame
 * @property {ImageBitmap} picture
 * @property {number} milliseconds
 * @property {Build} [build] It comes with a kernel's first frame, whose time includes compiling.
 * @property {Problem} [warning]
 */

/** @typedef {Frame | { error: Problem, isFatal: boolean }} Reply */

const canvas = new OffscreenCanvas(1, 1);
const gpu = new GPU({ canvas });

/** @type {{ kernel: import('weft-gpu').IKernelRunShortcut, fitted: OffscreenCanvas | null } | null} */
let current = null;
/** @type {ImageBitmap} */
let image;
/** @type {Problem | undefined} */
let warning;

// Weft's warnings go to the console, so a warning's line and column have to be parsed from its text.
console.warn = message => {
  const [, line, column] = message.match(/at line (\d+), column (\d+)/)?.map(Number) ?? [];
  warning ??= { kind: 'warning', cause: message.replace(/^Weft: /, '').split('\n')[0], line, column };
};

/**
 * Returns the image, scaled so that its longer side has this length.
 * @param {number} length
 */
function fitImage(length) {
  const scale = length / Math.max(image.width, image.height);
  const fitted = new OffscreenCanvas(Math.round(image.width * scale) || 1, Math.round(image.height * scale) || 1);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (fitted.getContext('2d'));
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(image, 0, 0, fitted.width, fitted.height);
  return fitted;
}

/** @param {Request} request */
function openKernel({ source, width }) {
  current?.kernel.destroy();
  current = null;
  warning = undefined;
  const kernel = gpu.createKernel(source, { graphical: true });
  const fitted = kernel.argumentNames.includes('image') ? fitImage(width) : null;
  kernel.setOutput(fitted ? [fitted.width, fitted.height] : [width, width * 3 / 4]);
  return current = { kernel, fitted };
}

/**
 * @param {string[]} parameters
 * @param {Record<string, import('weft-gpu').KernelVariable | null>} offered
 * @param {string} source
 */
function argumentsFor(parameters, offered, source) {
  return parameters.map(name => {
    const value = Object.hasOwn(offered, name) ? offered[name] : null;
    if (value !== null) return value;
    const names = Object.keys(offered).map(known => `\`${known}\``).join(', ');
    const line = source.split('\n').findIndex(text => text.split('//')[0].split(/[^\w$]/).includes(name)) + 1;
    throw Object.assign(new Error(`There is no value for the parameter \`${name}\`. Choose from ${names}`), { line });
  });
}

/**
 * @param {Request} request
 * @returns {Promise<Frame>}
 */
async function draw(request) {
  const { source, values } = request;
  const reused = values.frame > 0 && current;
  const { kernel, fitted } = reused || openKernel(request);
  const [width, height] = /** @type {number[]} */ (kernel.output);
  const previous = reused ? canvas : new ImageData(width, height);
  const given = argumentsFor(kernel.argumentNames, { ...values, image: fitted, previous }, source);

  const start = performance.now();
  kernel(...given);
  // A call returns before the GPU is done, and so does gl.finish(). Reading a pixel has to wait.
  const gl = kernel.device === 'gl' ? /** @type {WebGL2RenderingContext} */ (kernel.context) : null;
  gl?.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  const milliseconds = performance.now() - start;
  if (gl?.isContextLost()) throw new Error('The browser reset the GPU, perhaps because this kernel ran for too long');

  const frame = { picture: await createImageBitmap(canvas), milliseconds, warning };
  if (reused) return frame;
  const { argumentNames: parameters, fallbackReason } = kernel;
  const code = kernel.emit(gl ? 'glsl' : 'js', ...given);
  return { ...frame, build: { parameters, isOnWebGL: Boolean(gl), fallbackReason, code } };
}

/** @param {MessageEvent<Request>} event */
onmessage = async ({ data: request }) => {
  image = request.image ?? image;
  try {
    const frame = await draw(request);
    postMessage(frame, { transfer: [frame.picture] });
  } catch (/** @type {any} */ { message, line, column }) {
    const isFatal = Boolean(gpu.context?.isContextLost?.());
    postMessage({ error: { kind: 'error', cause: message.split('\n')[0], line, column }, isFatal });
  }
};
