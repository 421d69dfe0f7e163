// Moves particles with a Weft kernel, and draws them with a renderer of its own on the same GPUDevice. The kernel's
// result is the renderer's vertex buffer, so the particles never leave the GPU.
// Usage: make playground, and then open /examples/particles/

import { GPU } from '/dist/weft.mjs';

/** @import { IKernelFunctionThis } from 'weft-gpu' */

const COUNT = 200000;

const SHADER = `struct Point { @builtin(position) place: vec4f, @location(0) speed: f32 }
@vertex fn place(@location(0) particle: vec4f) -> Point {
  return Point(vec4f(particle.xy, 0, 1), length(particle.zw));
}
@fragment fn paint(point: Point) -> @location(0) vec4f {
  return vec4f(mix(vec3f(0.05, 0.15, 0.5), vec3f(0.6, 0.3, 0.05), saturate(point.speed - 0.4)), 1);
}`;

/**
 * A particle is its position and its velocity. They start on circular orbits.
 * @this {IKernelFunctionThis}
 */
function scatterInDisc() {
  const radius = 0.2 + 0.6 * Math.random(), angle = 2 * Math.PI * Math.random();
  const speed = Math.sqrt(0.2 / radius), cosine = Math.cos(angle), sine = Math.sin(angle);
  return [radius * cosine, radius * sine, -speed * sine, speed * cosine];
}

/**
 * @this {IKernelFunctionThis}
 * @param {number[][]} particles
 * @param {number} sunX
 * @param {number} sunY
 */
function advance(particles, sunX, sunY) {
  const [x, y, vx, vy] = particles[this.thread.x];
  const dx = sunX - x, dy = sunY - y, step = 0.008;
  const pull = 0.2 * step / (dx * dx + dy * dy + 0.01) ** 1.5;
  return [x + (vx + pull * dx) * step, y + (vy + pull * dy) * step, vx + pull * dx, vy + pull * dy];
}

/**
 * Returns a function that draws a buffer of particles.
 * @param {any} device
 * @param {any} context
 */
function makeRenderer(device, context) {
  const format = 'rgba8unorm', adding = { srcFactor: 'one', dstFactor: 'one' };
  const module = device.createShaderModule({ code: SHADER });
  context.configure({ device, format });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    primitive: { topology: 'point-list' },
    vertex: {
      module, buffers: [{ arrayStride: 16, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x4' }] }],
    },
    fragment: { module, targets: [{ format, blend: { color: adding, alpha: adding } }] },
  });
  return (/** @type {unknown} */ particles) => {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, particles);
    pass.draw(COUNT);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Element} status
 */
async function run(canvas, status) {
  const adapter = await /** @type {any} */ (navigator).gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser has no WebGPU');
  const device = await adapter.requestDevice();
  const draw = makeRenderer(device, canvas.getContext('webgpu'));

  const gpu = new GPU({ device });
  const settings = { output: [COUNT], pipeline: true };
  const steps = [0, 1].map(() => gpu.createKernel(advance, settings));
  /** @type {any} */
  let particles = await gpu.createKernel(scatterInDisc, settings)();

  let sun = [0, 0];
  canvas.onpointermove = ({ offsetX, offsetY }) =>
    sun = [2 * offsetX / canvas.clientWidth - 1, 1 - 2 * offsetY / canvas.clientHeight];
  for (let frame = 1; ; frame++) {
    await new Promise(requestAnimationFrame);
    for (const step of steps) particles = await step(particles, ...sun);
    draw(particles.buffer);
    status.textContent = `${COUNT.toLocaleString('en')} particles follow your pointer. Frame ${frame}`;
  }
}

const status = /** @type {Element} */ (document.querySelector('p'));
run(/** @type {HTMLCanvasElement} */ (document.querySelector('canvas')), status)
  .catch(error => status.textContent = error.message);
