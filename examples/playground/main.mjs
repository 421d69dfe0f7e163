// The playground's entry point, which connects the presets, the editor and the controls to the player.

import { byId, make } from './dom.mjs';
import { Editor } from './editor.mjs';
import { landscape, watchForFiles } from './images.mjs';
import { Player } from './player.mjs';
import { trackPointer } from './pointer.mjs';
import { loadPresets } from './presets.mjs';
import { canvas, clearView, showFrame, showPlainTiming } from './view.mjs';

const TYPING_PAUSE_MS = 300;

/** @type {HTMLSelectElement} */
const widthMenu = byId('width');
/** @type {HTMLSelectElement} */
const modeMenu = byId('mode');
/** @type {HTMLSelectElement} */
const earlierMenu = byId('earlier');
/** @type {HTMLButtonElement} */
const resetButton = byId('reset');

const presets = await loadPresets();
let preset = presets[0];
let image = landscape();
let hasDrawn = false;
let notice = '';
let typingTimer = 0;
/** @type {string | undefined} The warning that is on show. */
let warned;

const editor = new Editor(() => {
  preset.draft.edit(editor.text);
  showDraft();
  runAfterTyping();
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
  onPlainTiming: showPlainTiming,
  onError(error) {
    notice = hasDrawn ? 'The last picture that worked' : 'No picture until the error is mended';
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
  const mode = /** @type {import('./worker.mjs').Mode} */ (modeMenu.value);
  player.load({ source: editor.text, mode, width: preset.width, image });
}

function runAfterTyping() {
  clearTimeout(typingTimer);
  typingTimer = window.setTimeout(run, TYPING_PAUSE_MS);
}

function restart() {
  player.rewind();
  run();
}

function unsavedNames() {
  return presets.filter(({ draft }) => !draft.isSaved).map(({ name }) => name);
}

/** Shows what can be reset or restored, and which edits are not stored. */
function showDraft() {
  const { source, original, earlier } = preset.draft;
  resetButton.disabled = source === original;
  const others = earlier.filter(version => version.source !== source).map(version => {
    const when = new Date(version.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
    return new Option(`Set aside ${when}`, version.source);
  });
  earlierMenu.replaceChildren(make('option', { hidden: true, selected: true }, 'Restore…'), ...others);
  earlierMenu.hidden = others.length === 0;
  const names = unsavedNames().join(' and ');
  setText('unsaved', names && `Your edits to ${names} are not saved, because the browser's storage is full or off. ` +
    'Copy them before you leave.');
}

/** @param {string} source */
function replaceSource(source) {
  preset.draft.replace(source);
  editor.text = source;
  showDraft();
  run();
}

/** Takes up the edits that other tabs have made. */
function followStorage() {
  preset.draft.refresh();
  showDraft();
  if (editor.text === preset.draft.source) return;
  editor.text = preset.draft.source;
  runAfterTyping();
}

/** @param {string} name */
function choose(name) {
  preset = presets.find(other => other.name === name) ?? presets[0];
  history.replaceState(null, '', `#${preset.name}`);
  /** @type {HTMLInputElement} */ (byId(`preset-${preset.name}`)).checked = true;
  widthMenu.value = String(preset.width);
  preset.draft.refresh();
  editor.text = preset.draft.source;
  showDraft();
  clearView();
  hasDrawn = false;
  notice = '';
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

resetButton.onclick = () => replaceSource(preset.draft.original);
earlierMenu.onchange = () => replaceSource(earlierMenu.value);
window.onstorage = window.onpageshow = followStorage;
window.onbeforeunload = event => {
  if (unsavedNames().length) event.preventDefault();
};

/** @type {HTMLOptionElement} */ (byId('webgl')).disabled = !new OffscreenCanvas(1, 1).getContext('webgl2');
/** @type {any} */ (navigator).gpu?.requestAdapter().then((/** @type {unknown} */ adapter) => {
  /** @type {HTMLOptionElement} */ (byId('webgpu')).disabled = !adapter;
});
modeMenu.onchange = run;

widthMenu.onchange = () => {
  preset.width = Number(widthMenu.value);
  run();
};

byId('pause').onclick = () => player.togglePause();
byId('restart').onclick = restart;
window.onhashchange = () => choose(location.hash.slice(1));
watchForFiles(useImage);
choose(location.hash.slice(1));
