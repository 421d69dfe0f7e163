// Draws an image that lies in a GPUBuffer on a canvas.
'use strict';

const SHADER = `@group(0) @binding(0) var<storage> pixels: array<u32>;
@group(0) @binding(1) var<uniform> width: u32;
@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return unpack4x8unorm(pixels[u32(at.y) * width + u32(at.x)]);
}`;

// Every implementation can show this format.
const format = 'rgba8unorm';

const UNIFORM_AND_COPY_DST = 64 | 8;

/** @type {WeakMap<object, { pipeline: any, width: any }>} By device. */
const presenters = new WeakMap();

/** @type {WeakMap<object, object>} The device with which each canvas's context was last configured. */
const configured = new WeakMap();

/** @param {any} device */
function presenterOf(device) {
  const known = presenters.get(device);
  if (known) return known;
  const module = device.createShaderModule({ code: SHADER });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, entryPoint: 'cover' },
    fragment: { module, entryPoint: 'paint', targets: [{ format }] },
  });
  const made = { pipeline, width: device.createBuffer({ size: 4, usage: UNIFORM_AND_COPY_DST }) };
  presenters.set(device, made);
  return made;
}

/**
 * @param {any} device
 * @param {any} pixels A GPUBuffer of RGBA bytes, with the top row first.
 * @param {any} context A GPUCanvasContext.
 * @param {number} rowLength
 */
function present(device, pixels, context, rowLength) {
  const { pipeline, width } = presenterOf(device);
  if (configured.get(context) !== device) context.configure({ device, format, alphaMode: 'premultiplied' });
  configured.set(context, device);
  device.queue.writeBuffer(width, 0, Uint32Array.of(rowLength));
  const entries = [pixels, width].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

module.exports = { present };
