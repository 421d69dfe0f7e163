// The playground's editor. It is a plain text area, so that the browser handles undo, selection and phones' keyboards.

import { byId, make } from './dom.mjs';
import { showListing } from './listing.mjs';

/** @import { Problem } from './worker.mjs' */

const INDENT = '  ';

export class Editor {
  /** @type {HTMLTextAreaElement} */
  #area = byId('source');
  #lines = byId('lines');
  #message = byId('problem');
  /** Tab moves the focus on, as everywhere, until the user clicks or types here. */
  #isEditing = false;

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.#area.oninput = () => {
      this.#isEditing = true;
      showListing(this.#lines, this.text);
      onEdit();
    };
    this.#area.onpointerdown = () => this.#isEditing = true;
    this.#area.onblur = () => this.#isEditing = false;
    this.#area.onkeydown = event => this.#press(event);
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.showProblem(undefined);
    byId('editor').scrollTo(0, 0);
  }

  /** @param {Problem | undefined} problem */
  showProblem(problem) {
    showListing(this.#lines, this.text, problem);
    this.#area.ariaInvalid = String(problem?.kind === 'error');
    this.#message.hidden = !problem;
    if (!problem) return;
    const place = problem.line ? ` at line ${problem.line}` : '';
    const heading = `${problem.kind === 'error' ? 'Error' : 'Warning'}${place}`;
    const words = problem.cause.split('`').map((part, index) => (index % 2 ? make('code', {}, part) : part));
    this.#message.className = problem.kind;
    this.#message.replaceChildren(make('b', {}, `${heading}: `), ...words);
    this.#message.onclick = () => this.#goTo(problem);
  }

  /** @param {Problem} problem */
  #goTo({ line = 1, column = 1 }) {
    const place = this.text.split('\n', line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    this.#area.setSelectionRange(place, place);
    this.#area.focus({ preventScroll: true });
    const marked = this.#lines.querySelector('.culprit') ?? this.#lines.children[line - 1];
    marked?.scrollIntoView({ block: 'center', inline: 'nearest' });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === 'Escape') this.#isEditing = false;
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isTab = event.key === 'Tab' && this.#isEditing;
    if (!isTab && event.key !== 'Enter') return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = this.#area;
    const start = this.text.slice(0, selectionStart).lastIndexOf('\n') + 1;
    const before = this.text.slice(start, selectionStart);
    if (!isTab) return this.#type(`\n${before.match(/^\s*/)}${before.endsWith('{') ? INDENT : ''}`);
    if (selectionStart === selectionEnd) return this.#type(INDENT);
    this.#area.selectionStart = start;
    this.#type(this.text.slice(start, selectionEnd).replace(/^(?=.)/gm, INDENT));
    this.#area.selectionStart = start;
  }

  /** @param {string} text */
  #type(text) {
    // Though deprecated, this is the only way to edit that can be undone.
    document.execCommand('insertText', false, text);
  }
}
