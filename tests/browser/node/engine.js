// Implements the part of js/engine/ that the tests use, because the bundle does not export it.
'use strict';

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct: (Class, values) => globalThis.engineInstance = new Class(...values),
});

module.exports = {
  compileCount: () => Number(globalThis.engineInstance.exports.weft_compile_count()),
  openDevice: name => new globalThis.GPU({ device: name }),
};
