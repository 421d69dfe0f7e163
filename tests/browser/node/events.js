// Implements the part of node:events that the tests use: listing the listeners of an AbortSignal.
'use strict';

const listeners = new WeakMap();

for (const [method, change] of Object.entries({ addEventListener: 'add', removeEventListener: 'delete' })) {
  AbortSignal.prototype[method] = function (type, listener, options) {
    if (!listeners.has(this)) listeners.set(this, new Set());
    listeners.get(this)[change](listener);
    const forget = () => listeners.get(this).delete(listener);
    if (options?.once) EventTarget.prototype.addEventListener.call(this, type, forget);
    EventTarget.prototype[method].call(this, type, listener, options);
  };
}

module.exports = { getEventListeners: signal => [...listeners.get(signal) ?? []] };
