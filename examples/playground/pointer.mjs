// Tracks where the mouse, a finger or the arrow keys point on the picture.

const KEY_STEP = 0.025;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

/** @param {number} value */
function clamp(value) {
  return Math.min(Math.max(value, 0), 1);
}

/**
 * Returns the pointer's state as an object, which it keeps up to date.
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} onChange
 */
export function trackPointer(canvas, onChange) {
  const pointer = { pointerX: 0.5, pointerY: 0.5, pressed: false };

  /** @type {(x: number, y: number, pressed: boolean) => void} */
  const move = (x, y, pressed) => {
    Object.assign(pointer, { pointerX: clamp(x), pointerY: clamp(y), pressed });
    onChange();
  };

  canvas.onpointerdown = canvas.onpointermove = event => {
    if (event.type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
    // The picture is centred in its element, and may not fill it.
    const { clientWidth, clientHeight, width, height } = canvas;
    const scale = Math.min(clientWidth / width, clientHeight / height);
    const x = 0.5 + (event.offsetX - clientWidth / 2) / (scale * width);
    const y = 0.5 - (event.offsetY - clientHeight / 2) / (scale * height);
    move(x, y, event.buttons > 0);
  };

  canvas.onkeydown = event => {
    const isSpace = event.key === ' ';
    const step = isSpace ? [0, 0] : ARROWS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(pointer.pointerX + step[0] * KEY_STEP, pointer.pointerY + step[1] * KEY_STEP, isSpace || pointer.pressed);
  };

  const release = () => move(pointer.pointerX, pointer.pointerY, false);
  canvas.onpointerup = canvas.onpointercancel = canvas.onblur = release;
  canvas.onkeyup = event => event.key === ' ' && release();
  return pointer;
}
