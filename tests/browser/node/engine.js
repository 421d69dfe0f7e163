// Implements the part of js/engine/ that the tests use, because the bundle does not export it.
'use strict';

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Class, values) {
    const instance = new Class(...values);
    if (instance.exports.weft_compile_count) globalThis.engineInstance = instance;
    return instance;
  },
});

module.exports = {
  compileCount: () => Number(globalThis.engineInstance.exports.weft_compile_count()),
  openDevice: name => new globalThis.GPU({ device: name }),
};
