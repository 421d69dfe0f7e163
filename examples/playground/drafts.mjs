// Keeps the user's edits to a preset in the browser's storage, which all of its tabs share. Text that is replaced other
// than by typing is set aside, where the user can get it back.

/** @typedef {{ source: string, time: number }} Version */

export class Draft {
  source;
  /** @type {Version[]} The edits that were set aside, the latest first. */
  earlier = [];
  /** Whether storage has all that this object has. A browser may be full, or refuse to store anything. */
  isSaved = true;

  #key;
  /** The source that storage had when this tab last read or wrote it. */
  #seen;

  /**
   * @param {string} name
   * @param {string} original
   */
  constructor(name, original) {
    this.#key = `weft-playground:${name}`;
    this.original = this.source = this.#seen = original;
    this.refresh();
  }

  /** Takes up what other tabs have stored, unless that would replace an edit that only this tab has. */
  refresh() {
    if (!this.isSaved) return;
    ({ source: this.source, earlier: this.earlier } = this.#read());
    this.#seen = this.source;
  }

  /** @param {string} source What the user has typed. */
  edit(source) {
    const stored = this.#read();
    const unstored = this.earlier.filter(own => !stored.earlier.some(other => other.source === own.source));
    this.earlier = [...unstored, ...stored.earlier];
    // Another tab may have written since this one last heard from it.
    if (stored.source !== this.#seen) this.#setAside(stored.source);
    this.#seen = stored.source;
    this.source = source;
    this.#write();
  }

  /** @param {string} source The original, or an earlier edit. */
  replace(source) {
    this.#setAside(this.source);
    this.edit(source);
  }

  /** @param {string} source */
  #setAside(source) {
    if (source === this.original || this.earlier.some(other => other.source === source)) return;
    this.earlier.unshift({ source, time: Date.now() });
  }

  /** @returns {{ source: string, earlier: Version[] }} */
  #read() {
    try {
      const source = localStorage.getItem(this.#key) ?? this.original;
      return { source, earlier: JSON.parse(localStorage.getItem(`${this.#key}:earlier`) ?? '[]') };
    } catch {
      return { source: this.source, earlier: this.earlier };
    }
  }

  #write() {
    try {
      // What is set aside goes first, so that a full store keeps the text that was to be replaced.
      if (this.earlier.length) localStorage.setItem(`${this.#key}:earlier`, JSON.stringify(this.earlier));
      if (this.source === this.original) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, this.source);
      this.#seen = this.source;
      this.isSaved = true;
    } catch {
      this.isSaved = false;
    }
  }
}
