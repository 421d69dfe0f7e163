// Supplies the picture that a kernel gets as `image`: a drawn landscape at first, and then any file that the user
// gives.

import { byId } from './dom.mjs';

const WIDTH = 1600;
const HEIGHT = 1200;
const HILLS = ['#d9698a', '#9c4f96', '#4c338a', '#2c86a8', '#12504a'];

export function landscape() {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const sky = pen.fillStyle = pen.createLinearGradient(0, 0, 0, 700);
  ['#3d5bb5', '#e58bb0', '#ffc46b'].forEach((colour, index) => sky.addColorStop(index / 2, colour));
  pen.fillRect(0, 0, WIDTH, HEIGHT);

  pen.fillStyle = '#fff0b833';
  for (const radius of [380, 290, 220]) disc(pen, radius);
  pen.fillStyle = '#fff6d0';
  disc(pen, 160);

  for (const [layer, colour] of HILLS.entries()) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.moveTo(0, HEIGHT);
    for (let x = 0; x <= WIDTH; x += 4) {
      pen.lineTo(x, 600 + 125 * layer + ridge(x / 260 + 7 * layer) * (70 - 8 * layer));
    }
    pen.lineTo(WIDTH, HEIGHT);
    pen.fill();
  }
  return canvas.transferToImageBitmap();
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {number} radius
 */
function disc(pen, radius) {
  pen.beginPath();
  pen.arc(WIDTH / 2, 430, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @param {number} x */
function ridge(x) {
  return [1, 2.3, 5.1, 11.7].reduce((sum, pitch) => sum + Math.sin(x * pitch + pitch) / pitch, 0);
}

/**
 * Takes a file that is dropped anywhere on the page, pasted, or chosen.
 * @param {(file: File) => void} onFile
 */
export function watchForFiles(onFile) {
  /** @type {HTMLInputElement} */
  const picker = byId('file');

  /** @type {(event: Event, files: FileList | null | undefined) => void} */
  const take = (event, files) => {
    document.body.classList.remove('dropping');
    if (!files?.length) return;
    event.preventDefault();
    onFile(files[0]);
    picker.value = ''; // This lets the same file be chosen again.
  };

  byId('choose').onclick = () => picker.click();
  picker.onchange = event => take(event, picker.files);
  document.ondrop = event => take(event, event.dataTransfer?.files);
  document.onpaste = event => {
    // Some programs copy text along with a picture of it.
    if (!event.clipboardData?.types.includes('text/plain') || event.target !== byId('source')) {
      take(event, event.clipboardData?.files);
    }
  };
  document.ondragleave = () => document.body.classList.remove('dropping');
  document.ondragover = event => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  };
}
