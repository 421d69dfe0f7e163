// Makes the function that createKernel returns, which runs a Kernel and mirrors its properties and methods.
'use strict';

const { Kernel } = require('./kernel');

/** @typedef {((...values: any[]) => any) & { kernel: Kernel } & Record<string, any>} Callable */

/**
 * @param {string} name
 * @returns {PropertyDescriptor & ThisType<{ kernel: any }>}
 */
function mirrorProperty(name) {
  return {
    get() {
      return this.kernel[name];
    },
    set(value) {
      this.kernel[name] = value;
    },
  };
}

/**
 * In gpu.js a method works when detached from its kernel, as in `setTimeout(kernel.destroy)`, so each is bound when
 * read.
 * @param {string} name
 * @returns {PropertyDescriptor & ThisType<{ kernel: any }>}
 */
function mirrorMethod(name) {
  return {
    configurable: true,
    get() {
      return (/** @type {unknown[]} */ ...values) => {
        const result = this.kernel[name](...values);
        return result === this.kernel ? this : result;
      };
    },
    set(value) {
      Object.defineProperty(this, name, { value, configurable: true, writable: true });
    },
  };
}

// The mirrors are made once and inherited, because some programs make a kernel for every call.
const mirrors = Object.create(Function.prototype);
for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(Kernel.prototype))) {
  if (name === 'constructor') continue;
  Object.defineProperty(mirrors, name, member.get ? mirrorProperty(name) : mirrorMethod(name));
}

/**
 * @param {Kernel} kernel
 * @returns {Callable}
 */
function makeCallable(kernel) {
  /** @param {unknown[]} values */
  const callable = (...values) => Kernel.invoke(kernel, values);
  callable.kernel = kernel;
  return Object.setPrototypeOf(callable, mirrors);
}

module.exports = { makeCallable };
