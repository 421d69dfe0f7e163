// The playground's entry point, which connects the presets, the editor and the controls to the player.

import { byId, make } from './dom.mjs';
import { Editor } from './editor.mjs';
import { landscape, watchForFiles } from './images.mjs';
import { Player } from './player.mjs';
import { trackPointer } from './pointer.mjs';
import { loadPresets, saveEdit } from './presets.mjs';
import { canvas, showFrame } from './view.mjs';

const TYPING_PAUSE_MS = 300;

/** @type {HTMLSelectElement} */
const widthMenu = byId('width');
/** @type {HTMLButtonElement} */
const resetButton = byId('reset');

const presets = await loadPresets();
let preset = presets[0];
let image = landscape();
let hasDrawn = false;
let notice = '';
let typingTimer = 0;
/** @type {string | null} The edits that Reset took away, until there are others. */
let discarded = null;
/** @type {string | undefined} The warning that is on show. */
let warned;

const editor = new Editor(() => {
  keepEdit(null);
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(run, TYPING_PAUSE_MS);
});

const pointer = trackPointer(canvas, () => player.pointerChanged());

const player = new Player(pointer, {
  onFrame(frame) {
    showFrame(frame);
    hasDrawn = true;
    if (frame.build) notice = '';
    if (typingTimer || (!frame.build && frame.warning?.cause === warned)) return;
    warned = frame.warning?.cause;
    editor.showProblem(frame.warning);
  },
  onError(error) {
    notice = hasDrawn ? 'The last picture that worked' : '';
    if (!typingTimer) editor.showProblem(error);
  },
  onState: showState,
});

/**
 * Sets an element's text only if it differs, because a screen reader repeats text that is set again.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function showState() {
  const slowness = player.isTooSlow && 'Paused, because this kernel is slow. Play runs it anyway.';
  setText('notice', player.isWaiting ? 'Still running. An edit replaces it.' : slowness || notice);
  setText('pause', player.isPaused ? 'Play' : 'Pause');
  canvas.classList.toggle('interactive', player.usesPointer);
}

function run() {
  clearTimeout(typingTimer);
  typingTimer = 0;
  player.load({ source: editor.text, width: preset.width, image });
}

function restart() {
  player.rewind();
  run();
}

/** @param {string | null} replaced What Reset can bring back. */
function keepEdit(replaced) {
  saveEdit(preset, editor.text);
  discarded = replaced;
  resetButton.textContent = discarded === null ? 'Reset' : 'Undo reset';
  resetButton.disabled = discarded === null && preset.source === preset.original;
}

/** @param {string} name */
function choose(name) {
  preset = presets.find(other => other.name === name) ?? presets[0];
  history.replaceState(null, '', `#${preset.name}`);
  /** @type {HTMLInputElement} */ (byId(`preset-${preset.name}`)).checked = true;
  widthMenu.value = String(preset.width);
  editor.text = preset.source;
  keepEdit(null);
  restart();
}

/** @param {File} file */
async function useImage(file) {
  const decoded = await createImageBitmap(file).catch(() => null);
  if (!decoded) {
    notice = `This browser cannot read ${file.name} as a picture. Try a PNG or a JPEG.`;
    return showState();
  }
  image = decoded;
  return byId('choose').hidden ? choose('Filter') : run();
}

byId('presets').append(...presets.map(({ name }) => {
  const radio = make('input', { type: 'radio', name: 'preset', id: `preset-${name}`, onchange: () => choose(name) });
  return make('label', {}, radio, name);
}));

resetButton.onclick = () => {
  const replaced = discarded === null ? editor.text : null;
  editor.text = discarded ?? preset.original;
  keepEdit(replaced);
  run();
};

widthMenu.onchange = () => {
  preset.width = Number(widthMenu.value);
  run();
};

byId('pause').onclick = () => player.togglePause();
byId('restart').onclick = restart;
window.onhashchange = () => choose(location.hash.slice(1));
watchForFiles(useImage);
choose(location.hash.slice(1));
