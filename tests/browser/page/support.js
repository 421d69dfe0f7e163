// Provides the test picture and the canvas helpers that the page's tests share.
'use strict';

const { GPU } = require('weft-gpu');

const [RED, GREEN, BLUE, WHITE] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]];

/** The test picture has red and green on top, and blue and white below. */
const FLAG = [RED, GREEN, BLUE, WHITE].flat();

function drawFlag() {
  const { x, y } = this.thread;
  this.color(x === y ? 0 : 1, x, 1 - y, 1);
}

const flagOn = (settings, more) =>
  new GPU(settings).createKernel(drawFlag, { output: [2, 2], graphical: true, ...more });

const newCanvas = (width = 2, height = 2) => Object.assign(document.createElement('canvas'), { width, height });

/** Returns what a canvas shows, top row first. */
function shown(canvas) {
  const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  pen.drawImage(canvas, 0, 0);
  return [...pen.getImageData(0, 0, canvas.width, canvas.height).data];
}

const nextEvent = (target, type) => new Promise(resolve => target.addEventListener(type, resolve, { once: true }));

/** Returns the window of a new frame, which has this HTML and then loads Weft. */
function frameWith(html) {
  const frame = Object.assign(document.createElement('iframe'), {
    srcdoc: `${html}<script src="${origin}/dist/weft.js"></script>`,
  });
  return nextEvent(document.body.appendChild(frame), 'load').then(() => frame.contentWindow);
}

module.exports = { BLUE, FLAG, GREEN, RED, WHITE, drawFlag, flagOn, frameWith, newCanvas, nextEvent, shown };
