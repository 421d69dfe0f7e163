// A program in the ways that users of gpu.js write them. It is compiled, and never run.
import Default, { CPUKernel, GPU, Input, Texture, alias, input, utils } from 'weft-gpu';
import type {
  IConstantsThis, IGPUFunctionSettings, IGPUKernelSettings, IKernelFunctionThis, IKernelMapRunShortcut,
  IKernelRunShortcut, IKernelRunShortcutBase, ISubKernelObject, KernelFunction, KernelOutput, KernelVariable, Pixel,
  TextureArrayOutput, ThreadFunction, ThreadKernelVariable,
} from 'weft-gpu';

declare module 'weft-gpu' {
  interface GPU {
    addFunction(source: symbol, settings?: IGPUFunctionSettings): this;
  }
}

const gpu: GPU = new Default({ mode: 'cpu' });
new GPU().addFunction(Symbol());

const product = gpu.createKernel(function (a: number[][], b) {
  let sum = 0;
  for (let i = 0; i < this.constants.size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];
  return sum;
}).setOutput([2, 2]).setConstants({ size: 2 });
const rows = product([[1, 2], [3, 4]], input(new Float32Array(4), { x: 2, y: 2 })) as number[][];

interface Sizes extends IConstantsThis { width: number }
function scale(this: IKernelFunctionThis<Sizes>, values: number[]): number {
  return values[this.thread.x] * this.constants.width;
}
const settings: IGPUKernelSettings = {
  output: [2], pipeline: true, argumentTypes: { values: 'Array' }, functions: [scale],
};
const widened = { output: [2], returnType: 'Array(2)' };
const kernels: IKernelRunShortcut[] = [
  gpu.createKernel(scale, settings),
  gpu.createKernel<[number[]], Sizes>(scale, widened).setConstants<Sizes>({ width: 2 }),
  gpu.createKernel<typeof scale>(scale),
  gpu.createKernel(scale as KernelFunction),
  gpu.createKernel('function () { return 1; }'),
  gpu.createKernel(product.toJSON()),
  gpu.combineKernels(product, product, (a, b) => product(product(a, b), b)),
];
const typed = kernels[0] as IKernelRunShortcutBase<Texture>;
const output: KernelOutput = kernels[1](typed(rows[0]), kernels[0](), true, new Input([1], [1]));
if (output instanceof Texture) output.clone().toArray() satisfies TextureArrayOutput;

function makeMap<Args extends ThreadKernelVariable[], Constants extends IConstantsThis>(
  map: ISubKernelObject, source: ThreadFunction<Args, Constants>,
): IKernelMapRunShortcut<ISubKernelObject> {
  return gpu.createKernelMap<Args, Constants>(map, source, settings).setImmutable(true);
}
const { result, scaled } = makeMap({ scaled: scale }, scale)([1]);
gpu.createKernelMap([scale], function () { return this.thread.x; })()[0] satisfies KernelOutput;
[result, scaled] satisfies KernelVariable[];

const paint = gpu.createKernel(function (image: Pixel[][]) {
  const pixel = image[this.thread.y][this.thread.x];
  this.color(pixel.r, pixel[1], 0);
}, { graphical: true, output: [1, 1] });
paint({ width: 1, height: 1, data: new Uint8ClampedArray(4) });
paint.getPixels(true).length satisfies number;

gpu.createKernel(() => 1, { asyncMode: true })().then(value => value as Float32Array);
await gpu.createPipeline(function (a) { return product(a, this.constants.b); }, { constants: { b: rows } })(rows);
gpu.addFunction(alias(utils.getMinifySafeName(() => scale), scale), { returnType: 'Number' });
gpu.addFunction(function half(value) { return value / this.output.x; });
(GPU.isGPUSupported && product.kernel instanceof CPUKernel) satisfies boolean;

const total = gpu.createKernel(function (a: number[]) { return a[this.thread.x]; }, { output: [2], reduce: 'sum' });
total(gpu.upload([1, 2])) satisfies number;
(await gpu.createKernel(() => 1, { output: [2], reduce: 'max', asyncMode: true })()) satisfies number;
// @ts-expect-error A reduction along an axis gives an array.
gpu.createKernel(() => 1, { output: [2, 2], reduce: 'sum', reduceAxis: 'x' })() satisfies number;
// @ts-expect-error So does a reduction of vectors.
gpu.createKernel(() => [1, 2], { output: [2], reduce: 'sum' })() satisfies number;
// @ts-expect-error With `pipeline` it gives a texture.
gpu.createKernel(() => 1, { output: [2], reduce: 'sum', pipeline: true })() satisfies number;
const counts = gpu.createKernel(function () { this.scatter(0, 1); }, { scatter: { size: 2 }, outputType: 'uint32' });
counts() as Uint32Array;
counts.into(new Uint32Array(2)) satisfies Uint32Array;
gpu.createKernel(() => 1, { asyncMode: true, onProgress: at => at.toFixed() }).into(new Int8Array(1)).then(Array.from);
gpu.scan(gpu.upload([1])).toArray<Float32Array>().length satisfies number;
new GPU({ precision: 'double' }).scan([1, 2], { exclusive: true })[0] satisfies number;
gpu.createPipeline((a, mode) => (mode === 'twice' ? product(a, a) : a))(rows, 'twice', undefined, { by: 2 });
(await gpu.compact([1, 2], value => value > 1, { asyncMode: true }))[0] satisfies number;
gpu.sort(gpu.upload([2, 1])).toArray<Float32Array>().length satisfies number;
(await gpu.argsort([2, 1], { asyncMode: true })) satisfies Int32Array;
await gpu.destroy();

// @ts-expect-error
new GPU({ mode: 'fast' });
// @ts-expect-error
gpu.createKernel(function () { return this.thread.w; });
// @ts-expect-error
gpu.createKernel(scale, { outptu: [1] });
// @ts-expect-error
product('text');

const sized = gpu.createKernel(function (a: number[]) {
  return [a[this.thread.x], 1].map(e => e * 2).reduce((sum, e) => sum + e);
}, { output: a => [a.length] }).setOutput((m: number[][]) => ({ x: m[0].length, y: m.length }));
// @ts-expect-error An output function gives a list of sizes.
sized.setOutput((a: number[]) => a.length);

const pull = 9.8;
const falling = new GPU({ scope: { pull } }).setScope(() => ({ pull }))
  .createKernel(function () { return pull * this.thread.x; }, { output: [2], scope: () => ({ pull }) });
falling.setScope(null)();
// @ts-expect-error A scope is an object, or a function that returns one.
falling.setScope('pull');

interface Particles { position: number[]; speed: number[] }
const move = gpu.createKernel(function ({ position, speed }: Particles, time: number) {
  const { x } = this.thread;
  return { position: position[x] + time * speed[x], speed: speed[x], look: { colour: [1, 0, 0] } };
}, { output: [1] });
const particles: Particles = { position: [0], speed: [1] };
(move(move(particles, 1), 1).look.colour as Float32Array[])[0][0] satisfies number;
// @ts-expect-error The result has the fields that the kernel returns.
move(particles, 1).mass satisfies unknown;
(await gpu.createKernel(() => ({ x: 1 }), { asyncMode: true })()).x as Float32Array;
gpu.createKernel(function (list: { x: number }[], a: Int32Array) {
  a[this.thread.x] += list[0].x;
})([{ x: 1 }], input(new Int32Array(1), [1, 1, 1, 1]));

const loss = gpu.createKernel(function (w: number[]) { return w[this.thread.x] ** 2; }, { output: [2], reduce: 'sum' });
gpu.grad(loss, { wrt: [0, 'w'] })([1, 2]).value satisfies number;
(await gpu.grad(gpu.createPipeline(w => loss(w)))([1, 2])).gradients satisfies unknown[];
// @ts-expect-error The gradient of a pipeline gives a promise.
gpu.grad(gpu.createPipeline(w => loss(w)))([1, 2]).gradients satisfies unknown;
