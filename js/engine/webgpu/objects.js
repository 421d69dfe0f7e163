// Holds the objects that the engine has on one GPUDevice, and makes each when it is first needed.
'use strict';

// These are the flags of GPUBufferUsage and GPUShaderStage, which Node does not have as globals.
const [MAP_READ, COPY_SRC, COPY_DST, INDEX, VERTEX, UNIFORM, STORAGE, INDIRECT] = [1, 4, 8, 16, 32, 64, 128, 256];
const COMPUTE = 4;

// A program may draw from any result.
const RESULT_USAGE = STORAGE | COPY_SRC | COPY_DST | VERTEX | INDEX | INDIRECT;

// A shader can copy a buffer whose usage lacks COPY_SRC.
const COPIER = `@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> copy: array<u32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var at = id.x; at < arrayLength(&copy); at += 64 * groups.x) { copy[at] = source[at]; }
}`;

const MAX_BIND_GROUPS = 4096;
const MAX_SPARE_STAGINGS = 4;
const MAX_SPARE_STAGING_BYTES = 256 << 20;

/** @typedef {{ module: any, constants: object, layout: any, uniformBytes: number, pipelines: any[] }} Shader */

class Objects {
  /** @type {Map<number, any>} */
  buffers = new Map();
  /** @type {Map<number, Shader>} */
  shaders = new Map();
  /** @type {WeakSet<object>} The buffers that the program has too, and so may have destroyed. */
  exposed = new WeakSet();
  /** @type {WeakSet<object>} The buffers that Weft has made, which its commands write in their order. */
  made = new WeakSet();
  /** @type {any} */
  uniforms = null;

  /** @type {Map<string, any>} */
  #bindGroups = new Map();
  /** @type {any[]} */
  #stagings = [];
  /** @type {any} */
  #copier = null;

  #roundsCorrectly;

  /**
   * @param {any} device
   * @param {string} description
   */
  constructor(device, description) {
    // As on GL, these two divide and take roots with the processor's instructions, which need no correction.
    this.#roundsCorrectly = /swiftshader|llvmpipe/i.test(description);
    this.device = device;
    this.mostBytes = Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize);
  }

  /**
   * Makes a buffer, and returns a promise of the GPUError if there was no memory for it. It is then forgotten.
   * @param {number} number
   * @param {number} size
   * @returns {Promise<any>}
   */
  addBuffer(number, size) {
    const { device } = this;
    device.pushErrorScope('out-of-memory');
    const buffer = device.createBuffer({ size, usage: RESULT_USAGE });
    this.buffers.set(number, buffer);
    this.made.add(buffer);
    return device.popErrorScope().then((/** @type {unknown} */ error) => {
      if (error && this.buffers.get(number) === buffer) this.free(number, true);
      return error;
    });
  }

  /**
   * Returns a new buffer, and a function that fills it from `source`. A fault shows in whatever reads the copy.
   * @param {any} source
   */
  prepareCopy(source) {
    const { device } = this;
    const size = source.size - source.size % 4;
    const copy = device.createBuffer({ size, usage: RESULT_USAGE });
    this.made.add(copy);
    const fill = () => {
      device.pushErrorScope('validation');
      const copier = this.#copier ??= device.createComputePipeline({
        layout: 'auto', compute: { module: device.createShaderModule({ code: COPIER }), entryPoint: 'main' },
      });
      const entries = [source, copy].map((buffer, binding) => ({ binding, resource: { buffer, size } }));
      const encoder = device.createCommandEncoder(), pass = encoder.beginComputePass();
      pass.setPipeline(copier);
      pass.setBindGroup(0, device.createBindGroup({ layout: copier.getBindGroupLayout(0), entries }));
      pass.dispatchWorkgroups(Math.min(Math.ceil(size / 1024), 65535));
      pass.end();
      device.queue.submit([encoder.finish()]);
      device.popErrorScope().then((/** @type {unknown} */ error) => error && copy.destroy(), () => {});
    };
    return { copy, fill };
  }

  /**
   * @param {number} number
   * @param {string} code
   * @param {number} readCount
   * @param {number} writtenCount
   * @param {number} uniformBytes
   */
  addShader(number, code, readCount, writtenCount, uniformBytes) {
    const buffers = [
      { type: 'uniform', hasDynamicOffset: true },
      ...Array(readCount).fill({ type: 'read-only-storage' }),
      ...Array(writtenCount).fill({ type: 'storage' }),
    ];
    const entries = buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE, buffer }));
    const [module, layout] = [this.device.createShaderModule({ code }), this.device.createBindGroupLayout({ entries })];
    const isTold = this.#roundsCorrectly && code.includes('override weft_rounds_correctly');
    const constants = isTold ? { weft_rounds_correctly: 1 } : {};
    this.shaders.set(number, { module, constants, layout, uniformBytes, pipelines: [] });
  }

  /**
   * @param {Shader} shader
   * @param {number} entry 0 for `main`, or 1 for `finish`.
   */
  addPipeline({ module, constants, layout, pipelines }, entry) {
    return pipelines[entry] = this.device.createComputePipeline({
      layout: this.device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, constants, entryPoint: entry ? 'finish' : 'main' },
    });
  }

  /** @param {number} size */
  growUniforms(size) {
    this.uniforms = this.device.createBuffer({ size: 2 * size, usage: UNIFORM | COPY_DST });
    this.#bindGroups.clear();
  }

  /**
   * @param {string} key
   * @returns {unknown} The bind group that was added with this key, if it is still kept.
   */
  bindGroup(key) {
    return this.#bindGroups.get(key);
  }

  /**
   * @param {string} key
   * @param {Shader} shader
   * @param {Uint32Array} numbers The storage buffers.
   */
  addBindGroup(key, { layout, uniformBytes }, numbers) {
    const entries = Array.from(numbers, (number, at) =>
      ({ binding: at + 1, resource: { buffer: this.buffers.get(number) } }));
    const uniforms = { binding: 0, resource: { buffer: this.uniforms, size: uniformBytes } };
    const group = this.device.createBindGroup({ layout, entries: [uniforms, ...entries] });
    if (this.#bindGroups.size === MAX_BIND_GROUPS) this.#bindGroups.clear();
    this.#bindGroups.set(key, group);
    return group;
  }

  /** @param {number} size */
  takeStaging(size) {
    const at = this.#stagings.findIndex(spare => spare.size >= size && spare.size <= 2 * size);
    return at < 0 ? this.device.createBuffer({ size, usage: MAP_READ | COPY_DST }) : this.#stagings.splice(at, 1)[0];
  }

  /** @param {any} staging It must not be mapped. */
  keepStaging(staging) {
    if (staging.size > MAX_SPARE_STAGING_BYTES) return staging.destroy();
    if (this.#stagings.push(staging) > MAX_SPARE_STAGINGS) this.#stagings.shift().destroy();
  }

  /**
   * @param {number} number A buffer's or a shader's.
   * @param {boolean} isExposed
   */
  free(number, isExposed) {
    if (!isExposed) this.buffers.get(number)?.destroy();
    this.buffers.delete(number);
    this.shaders.delete(number);
    this.#bindGroups.clear();
  }

  /** Drops all that holds no data. After an error, any of that may be invalid. */
  dropCaches() {
    for (const staging of this.#stagings.splice(0)) staging.destroy();
    this.#bindGroups.clear();
    this.uniforms = null;
  }
}

module.exports = { Objects, STORAGE };
