// Keeps an engine's links: one to the GPUDevice that Weft gets for itself, and one to each of the program's.
'use strict';

const { Link } = require('./link');

/** @import { Port, Provider } from './types' */

class Links {
  /** @type {Link | null} It is null until it is first needed. */
  own = null;

  #port;
  #provider;
  /** @type {WeakMap<object, Link>} */
  #byDevice = new WeakMap();

  /**
   * @param {Port} port
   * @param {Provider} provider
   */
  constructor(port, provider) {
    this.#port = port;
    this.#provider = provider;
  }

  whyAbsent() {
    return this.#provider.whyAbsent();
  }

  /** @param {object | null} gpuDevice The program's, or null for Weft's own. */
  to(gpuDevice) {
    if (gpuDevice && gpuDevice !== this.own?.session?.objects.device) {
      const link = this.#byDevice.get(gpuDevice) ?? new Link(this.#port, null, gpuDevice);
      this.#byDevice.set(gpuDevice, link);
      return link;
    }
    const reason = this.own ? null : this.whyAbsent();
    if (reason) throw Object.assign(new Error(reason), { code: 'WEFT_ERROR_DEVICE' });
    return this.own ??= new Link(this.#port, this.#provider);
  }
}

module.exports = { Links };
