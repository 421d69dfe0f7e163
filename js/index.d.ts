// The package's types, under the names that programs written for gpu.js import. They need neither the DOM's types
// nor Node's. Where gpu.js leaves a type open, so do these: a program that compiled must go on compiling.

// The module is the GPU class, carrying every named export. A namespace that exports itself would say so more
// simply, but overflows the compiler's stack when it prints an error.
import Base = weft.GPU;
declare class weft extends Base {}

declare namespace weft {
  export { GPU as default };

  // Values

  export type TypedArray =
    | Float32Array | Float64Array | Int8Array | Uint8Array | Uint8ClampedArray
    | Int16Array | Uint16Array | Int32Array | Uint32Array;

  /** Sizes, x first. */
  export type OutputDimensions = readonly number[] | TypedArray | IKernelXYZ;

  /** Gives the sizes for a call, from its arguments. A texture or an Input has the lengths of nested arrays here. */
  export type OutputFunction = (...args: any[]) => OutputDimensions;

  export interface IKernelXYZ {
    x: number;
    y?: number;
    z?: number;
  }

  /** An image, canvas, video or `ImageData`. */
  export interface ImageLike {
    readonly width: number;
    readonly height: number;
    readonly data?: ArrayLike<number>;
  }

  /** WebGPU's `GPUBuffer`. A kernel in 'webgpu' mode reads it in place, as float32s. */
  export interface GPUBufferLike {
    readonly size: number;
    readonly usage: number;
    mapAsync(mode: number): Promise<unknown>;
  }

  /** WebGPU's `GPUDevice`. */
  export interface GPUDeviceLike {
    createComputePipeline(descriptor: any): unknown;
  }

  export type NestedArray = TypedArray | readonly (number | boolean | NestedArray)[];

  /** A result that has been read back. Its innermost arrays are `Float32Array`s, unless settings say otherwise. */
  export type TextureArrayOutput =
    | number[] | number[][] | number[][][] | number[][][][]
    | Float32Array | Float32Array[] | Float32Array[][] | Float32Array[][][];

  /** What calling a kernel gives. That depends on its settings and mode, so narrow it with `as`. */
  export type KernelOutput = TextureArrayOutput | Texture | void;

  /** What a kernel that returns a record gives: an array or a texture for each field. */
  export type RecordOutput<Returned> = 0 extends 1 & Returned ? KernelOutput : {
    [Name in keyof Returned]: Returned[Name] extends number | boolean | NestedArray
      ? TextureArrayOutput | TypedOutput | Texture
      : RecordOutput<Returned[Name]>;
  };

  /** A record, or a list of them. An interface has no index signature, so nothing narrower would admit one. */
  export type KernelRecord = object;

  /** A record that a kernel returns. Its fields are numbers, vectors and records. */
  export type ThreadRecord = { [name: string]: unknown };

  /** A result under `outputType`, `precision: 'double'` or `reduce`. */
  export type TypedOutput = TypedArray | TypedArray[] | TypedArray[][] | TypedArray[][][];

  /** What a kernel can be called with. */
  export type KernelVariable = number | boolean | NestedArray | Input | ImageLike | readonly ImageLike[] | KernelOutput
    | GPUBufferLike | WebGPUBufferResult | KernelRecord;

  export interface IConstants {
    [name: string]: any;
  }

  /** A flat array with a shape, which a kernel indexes as it would nested arrays. */
  export class Input {
    /** `value` is not copied, and its x varies fastest. There may be up to 6 sizes. */
    constructor(value: readonly number[] | TypedArray | GPUBufferLike, size: OutputDimensions);
    value: number[] | Float32Array;
    size: number[];
    toArray(): TextureArrayOutput;
  }

  export function input(value: readonly number[] | TypedArray | GPUBufferLike, size: OutputDimensions): Input;

  export type TextureDimensions = number[];

  export interface IGPUTextureSettings {
    texture: any;
    size: number[] | Int32Array;
    dimensions: number[] | Int32Array;
    output: number[];
    context: any;
    kernel?: Kernel;
    type?: GPUTextureType;
  }

  /** The result of a `pipeline` kernel, which stays on its device. */
  export class Texture {
    /** Throws, because only a kernel can make a texture. The signature is gpu.js's, for code that names it. */
    constructor(settings: IGPUTextureSettings);
    readonly output: number[];
    /** `[x, y, z]`, padded with 1s. */
    readonly dimensions: number[];
    readonly size: Int32Array;
    readonly type: GPUTextureType;
    readonly context: any;
    readonly kernel: Kernel;
    readonly texture: any;
    toArray(settings?: { flat?: boolean }): TextureArrayOutput;
    toArray<Output extends TypedOutput>(settings?: { flat?: boolean }): Output;
    /** Returns a snapshot, which shares storage until either texture is changed. */
    clone(): Texture;
    clear(): void;
    /** Frees it now, without waiting for the garbage collector. */
    delete(): void;
  }

  /** The result of a `pipeline` kernel in 'webgpu' mode. */
  export class WebGPUBufferResult {
    private constructor();
    readonly type: 'WebGPUBuffer';
    readonly output: number[];
    /** The `GPUBuffer` that holds its values. */
    readonly buffer: any;
    toArray<Output extends TypedOutput | TextureArrayOutput = TextureArrayOutput>(settings?: { flat?: boolean }):
      Promise<Output>;
    clone(): WebGPUBufferResult;
    clear(): void;
    delete(): void;
  }

  /** The `GPUDevice` that all GPUs in 'webgpu' mode share, unless they are given another. */
  export class WebGPUContext {
    private constructor();
    static readonly isSupported: boolean;
    static acquire(): Promise<{ readonly adapter: any; readonly device: any; readonly isLost: boolean }>;
    /** Destroys it, with all that is on it. The next call gets another. */
    static destroy(): Promise<void>;
  }

  // Inside a kernel

  export interface IColor {
    r: number;
    g: number;
    b: number;
    a: number;
  }

  export type Pixel = [number, number, number, number] & IColor;

  /** An argument, as the kernel's function sees it. */
  export type ThreadKernelVariable = number | boolean | NestedArray | IColor | IColor[][] | IColor[][][];

  export type ThreadFunctionResult = number | boolean | NestedArray | IColor | void;

  export interface IConstantsThis {
    [name: string]: any;
  }

  export interface IKernelFunctionThis<Constants = IConstantsThis> {
    thread: Required<IKernelXYZ>;
    output: Required<IKernelXYZ>;
    constants: Constants;
    /** Each channel is from 0 to 1. */
    color(r: number, g: number, b: number, a?: number): void;
    color(pixel: readonly number[] | IColor): void;
    /** Combines a value into a cell of the result, under the `scatter` setting. An index outside it is dropped. */
    scatter(index: number, value: number): void;
  }

  export type KernelFunction<Args extends readonly unknown[] = any[], Constants = any> =
    (this: IKernelFunctionThis<Constants>, ...args: Args) => ThreadFunctionResult;

  export type NumberKernelFunction<Args extends readonly unknown[] = any[], Constants = any> =
    (this: IKernelFunctionThis<Constants>, ...args: Args) => number | boolean;

  export type RecordKernelFunction<Returned, Args extends readonly unknown[] = any[], Constants = any> =
    (this: IKernelFunctionThis<Constants>, ...args: Args) => Returned | undefined;

  /** A function that a kernel calls. */
  export type ThreadFunction<Args extends readonly unknown[] = any[], Constants = any> =
    KernelFunction<Args, Constants>;

  // Settings

  export type GPUMode = 'gpu' | 'cpu' | 'dev' | 'async' | 'native' | 'cuda';
  export type GPUInternalMode = 'headlessgl' | 'webgl' | 'webgl2' | 'webasm' | 'webgpu';
  export type Precision = 'single' | 'unsigned' | 'double';
  export type OutputType =
    | 'float32' | 'float64' | 'int32' | 'uint32' | 'int16' | 'uint16' | 'int8' | 'uint8' | 'uint8clamped';
  export type Reduction = 'sum' | 'min' | 'max' | 'argmin' | 'argmax';
  export type Axis = 'x' | 'y' | 'z';
  export type Tactic = 'speed' | 'balanced' | 'precision';

  export type GPUTextureType = 'NumberTexture' | 'MemoryOptimizedNumberTexture' | `ArrayTexture(${number})`;

  export type GPUVariableType =
    | 'Number' | 'Float' | 'Integer' | 'LiteralInteger' | 'Boolean' | 'Array' | 'Array2D' | 'Array3D' | 'Input'
    | `${'Array' | 'Array1D' | 'Array2D' | 'Array3D' | 'Matrix'}(${2 | 3 | 4})`
    | `${'Array' | 'Array1D' | 'Array2D' | 'Array3D'}(${number})`
    | 'HTMLImage' | 'HTMLImageArray' | 'HTMLCanvas' | 'HTMLVideo' | 'ImageBitmap' | 'ImageData' | 'OffscreenCanvas'
    | GPUTextureType;

  /** Any string is allowed, because a name in a separate object literal is widened to one. */
  export type TypeName = GPUVariableType | (string & {});

  export interface IGPUArgumentTypes {
    [name: string]: GPUVariableType;
  }

  export interface ITypesList extends IGPUArgumentTypes {}
  export interface IArgumentTypes extends IGPUArgumentTypes {}
  export interface IKernelValueTypes extends IGPUArgumentTypes {}

  /** The types in order, or keyed by parameter name. */
  export type ArgumentTypes = readonly TypeName[] | { readonly [name: string]: TypeName };

  export interface IGPUFunctionSettings {
    /** What kernels call it, if not the name in its text. */
    name?: string;
    argumentTypes?: ArgumentTypes;
    returnType?: TypeName;
  }

  export interface IFunctionSettings extends IGPUFunctionSettings {}

  /** A function, or its text. */
  export type FunctionSource = KernelFunction | Function | string;

  export interface IGPUFunction extends IGPUFunctionSettings {
    source: FunctionSource;
    settings?: IGPUFunctionSettings;
  }

  export type GPUFunction<Args extends readonly unknown[] = any[], Constants = any> =
    ThreadFunction<Args, Constants> | Function | string | IGPUFunction;

  export interface IGPUNativeFunction extends IGPUFunctionSettings {
    name: string;
    /** GLSL, or JavaScript. */
    source: string;
    settings?: IGPUFunctionSettings;
  }

  export interface INativeFunction extends IGPUNativeFunction {}

  export interface INativeFunctionList {
    [name: string]: INativeFunction;
  }

  export interface IFunction extends IGPUFunction {}
  export type FunctionList = readonly GPUFunction[];

  export interface ISubKernel extends IGPUFunctionSettings {
    name: string;
    source: FunctionSource;
    /** Its key in the result. */
    property: string | number;
  }

  /** The settings that a GPU hands on to each of its kernels that is not given its own. */
  export type InheritedSettings = Pick<IKernelSettings,
    | 'output' | 'constants' | 'constantTypes' | 'precision' | 'tactic' | 'loopMaxIterations' | 'dynamicOutput'
    | 'dynamicArguments' | 'immutable' | 'debug' | 'strictIntegers' | 'optimizeFloatMemory'
    | 'fixIntegerDivisionAccuracy' | 'useLegacyEncoder' | 'injectedNative'>;

  /** The outer names that a kernel may use. A function is called at each call, and survives minifiers. */
  export type KernelScope = object | (() => object);

  export interface IGPUSettings extends InheritedSettings {
    scope?: KernelScope | null;
    mode?: GPUMode | GPUInternalMode | null;
    /** A name from `GPU.listDevices()`, or your own `GPUDevice`. */
    device?: string | GPUDeviceLike | null;
    canvas?: object | null;
    context?: object | null;
    functions?: readonly GPUFunction[];
    nativeFunctions?: readonly IGPUNativeFunction[];
  }

  export interface IScatterSettings {
    size: number;
    /** `'sum'` unless given. */
    op?: 'sum' | 'min' | 'max';
  }

  /** An `AbortSignal`. */
  export interface AbortSignalLike {
    readonly aborted: boolean;
    addEventListener(type: 'abort', listener: () => void): void;
    removeEventListener(type: 'abort', listener: () => void): void;
  }

  export type ProgressHandler = (fraction: number) => void;

  /** These act on calls that give a promise. */
  export interface IWatchSettings {
    /** The fraction never decreases, and is 1 before the promise resolves. */
    onProgress?: ProgressHandler | null;
    /** Stops the work, and rejects with its reason. */
    signal?: AbortSignalLike | null;
  }

  export interface IKernelSettings extends IWatchSettings {
    output?: OutputDimensions | OutputFunction;
    constants?: object | null;
    /** Adds to the GPU's scope. Of two values with one key, the kernel's wins. */
    scope?: KernelScope | null;
    constantTypes?: { readonly [name: string]: TypeName } | null;
    argumentTypes?: ArgumentTypes | null;
    returnType?: TypeName | null;
    /** Replaces the GPU's functions. */
    functions?: readonly GPUFunction[];
    nativeFunctions?: readonly IGPUNativeFunction[];
    injectedNative?: string | null;
    subKernels?: readonly ISubKernel[] | null;
    /** Gives a Texture in place of arrays. */
    pipeline?: boolean;
    /** Gives a new Texture at each call, in place of overwriting the last. */
    immutable?: boolean;
    graphical?: boolean;
    /** Makes calls and `getPixels` give promises. */
    asyncMode?: boolean;
    dynamicOutput?: boolean;
    dynamicArguments?: boolean;
    loopMaxIterations?: number;
    randomSeed?: number | null;
    debug?: boolean;
    canvas?: object | null;
    context?: object | null;
    precision?: Precision | null;
    /** Numbers are converted as that typed array would. */
    outputType?: OutputType | null;
    /** Gives one typed array, in place of rows. */
    flat?: boolean;
    /** Combines the cells' values into one, or along `reduceAxis`. */
    reduce?: Reduction | null;
    reduceAxis?: Axis | null;
    /** Gives the cells that `this.scatter` accumulates into. */
    scatter?: IScatterSettings | null;
    tactic?: Tactic | null;
    strictIntegers?: boolean;
    optimizeFloatMemory?: boolean | null;
    fixIntegerDivisionAccuracy?: boolean | null;
    useLegacyEncoder?: boolean;
    /** @deprecated Use `precision`. */
    floatOutput?: boolean;
    /** @deprecated Use `pipeline`. */
    outputToTexture?: boolean;
    /** @deprecated Use `immutable`. */
    outputImmutable?: boolean;
    /** @deprecated Use `optimizeFloatMemory`. */
    floatTextures?: boolean;
  }

  export interface IGPUKernelSettings extends IKernelSettings {}
  export interface IDirectKernelSettings extends IKernelSettings {}

  // Kernels

  /** A stored kernel. docs/stored-kernels.md describes it. */
  export interface IKernelJSON {
    format: string;
    version: number;
    source: string;
    settings: IJSONSettings;
  }

  export interface IJSONSettings {
    [name: string]: any;
  }

  export interface IKernelFeatures {
    kernelMap: boolean;
    isIntegerDivisionAccurate: boolean;
    [name: string]: any;
  }

  /** A source with its settings. A change to one takes effect at the next call. */
  export class Kernel {
    static readonly mode: string;
    static readonly isSupported: boolean;
    static readonly features: IKernelFeatures;

    constructor(source: FunctionSource, settings?: IKernelSettings | null);

    readonly gpu: GPU;
    readonly source: string;
    readonly argumentNames: string[];
    readonly built: boolean;
    /** The device that runs it. */
    readonly device: string;
    /** Why the kernel does not run on a better device, or null. */
    readonly fallbackReason: string | null;
    /** The latest result. */
    readonly texture: Texture | null;
    readonly mappedTextures: Texture[] | null;
    readonly threadDim: number[];
    readonly texSize: Int32Array;

    /** If it was set to a function, this reads as the sizes of the latest call. */
    output: number[];
    constants: IConstants;
    scope: KernelScope | null;
    constantTypes: IGPUArgumentTypes | null;
    argumentTypes: GPUVariableType[] | null;
    returnType: GPUVariableType | null;
    functions: readonly IGPUFunction[];
    nativeFunctions: readonly IGPUNativeFunction[];
    injectedNative: string | null;
    subKernels: readonly ISubKernel[] | null;
    pipeline: boolean;
    immutable: boolean;
    graphical: boolean;
    asyncMode: boolean;
    dynamicOutput: boolean;
    dynamicArguments: boolean;
    loopMaxIterations: number;
    randomSeed: number | null;
    debug: boolean;
    canvas: any;
    context: any;
    precision: Precision | null;
    outputType: OutputType | null;
    flat: boolean;
    reduce: Reduction | null;
    reduceAxis: Axis | null;
    scatter: IScatterSettings | null;
    onProgress: ProgressHandler | null;
    signal: AbortSignalLike | null;
    tactic: Tactic | null;
    strictIntegers: boolean;
    optimizeFloatMemory: boolean | null;
    fixIntegerDivisionAccuracy: boolean | null;
    useLegacyEncoder: boolean;

    setOutput(output: OutputDimensions | OutputFunction): this;
    setConstants<Constants = IConstants>(constants: Constants & object): this;
    setScope(scope: KernelScope | null): this;
    setConstantTypes(types: { readonly [name: string]: TypeName }): this;
    setArgumentTypes(types: ArgumentTypes): this;
    setReturnType(type: TypeName): this;
    /** Adds to the functions that the kernel has. */
    setFunctions(functions: readonly GPUFunction[]): this;
    addFunction<Args extends readonly unknown[] = any[], Constants = any>(
      source: GPUFunction<Args, Constants>, settings?: IGPUFunctionSettings): this;
    setNativeFunctions(functions: readonly IGPUNativeFunction[]): this;
    addNativeFunction(name: string, source: string, settings?: IGPUFunctionSettings): this;
    setInjectedNative(text: string): this;
    addSubKernel(subKernel: ISubKernel): this;
    setPipeline(flag: boolean): this;
    setImmutable(flag: boolean): this;
    setGraphical(flag: boolean): this;
    setAsyncMode(flag: boolean): this;
    setDynamicOutput(flag: boolean): this;
    setDynamicArguments(flag: boolean): this;
    setLoopMaxIterations(trips: number): this;
    setRandomSeed(seed: number | null): this;
    setDebug(flag: boolean): this;
    setCanvas(canvas: object | null): this;
    setContext(context: object | null): this;
    setPrecision(precision: Precision): this;
    setOutputType(type: OutputType | null): this;
    setFlat(flag: boolean): this;
    setReduce(reduction: Reduction | null): this;
    setReduceAxis(axis: Axis | null): this;
    setScatter(scatter: IScatterSettings | null): this;
    setOnProgress(handler: ProgressHandler | null): this;
    setSignal(signal: AbortSignalLike | null): this;
    setTactic(tactic: Tactic): this;
    setStrictIntegers(flag: boolean): this;
    setOptimizeFloatMemory(flag: boolean): this;
    setFixIntegerDivisionAccuracy(flag: boolean): this;
    setUseLegacyEncoder(flag: boolean): this;

    /** Compiles for these arguments, and runs nothing. */
    build(...args: KernelVariable[]): void;
    /**
     * Describes how the code runs for these arguments, or for the last call's if there are none. The wording may
     * change.
     */
    explain(...args: KernelVariable[]): string;
    /** Returns the code for such arguments, as text. 'lir', 'llvm', 'asm' and 'ptx' need the addon. */
    emit(format: 'ir' | 'glsl' | 'wgsl' | 'js' | 'lir' | 'llvm' | 'asm' | 'ptx', ...args: KernelVariable[]): string;
    /** Computes the result, and keeps it for `renderOutput`. */
    run(...args: KernelVariable[]): KernelOutput;
    renderOutput(): KernelOutput;
    renderRawOutput(): Float32Array | Uint8Array;
    /** Fills a typed array of the result's length, or a texture of its size. */
    into<Target extends TypedArray | Texture>(target: Target, ...args: KernelVariable[]): Target;
    exec(...args: KernelVariable[]): Promise<KernelOutput>;
    /** Returns rGBA bytes, top row first unless flipped. */
    getPixels(flip?: boolean): ReturnType<Uint8ClampedArray['slice']>;
    toJSON(): IKernelJSON;
    /** Returns the text of a factory that needs nothing from this package. */
    toString(...args: KernelVariable[]): string;
    destroy(removeCanvasReferences?: boolean): void;

    /** @deprecated Use `setOutput`. */
    setDimensions(output: OutputDimensions): this;
    /** @deprecated Use `setPipeline`. */
    setOutputToTexture(flag: boolean): this;
    /** @deprecated Use `setDynamicOutput` and `setDynamicArguments`. */
    setHardcodeConstants(flag: boolean): this;
    /** @deprecated It does nothing. */
    setWarnVarUsage(flag: boolean): this;
    /** @deprecated It does nothing. */
    setFloatTextures(flag: boolean): this;
    /** @deprecated Use `canvas`. */
    getCanvas(): any;
    /** @deprecated Use `context`. */
    getWebGl(): any;
  }

  export class CPUKernel extends Kernel {}
  export class WebAssemblyKernel extends Kernel {}
  export class WebGPUKernel extends Kernel {}
  export class GLKernel extends Kernel {}
  export class WebGLKernel extends GLKernel {}
  export class WebGL2Kernel extends WebGLKernel {}
  export class HeadlessGLKernel extends WebGLKernel {}

  /** A function that runs a Kernel, and mirrors its members. */
  export interface IKernelRunShortcutBase<Result = KernelOutput> extends Kernel {
    (...args: KernelVariable[]): Result;
    kernel: Kernel;
  }

  export interface IKernelRunShortcut extends IKernelRunShortcutBase {}

  export type IAsyncKernelRunShortcut<Result = KernelOutput> =
    & {
      (...args: KernelVariable[]): Promise<Result>;
      into<Target extends TypedArray | Texture>(target: Target, ...args: KernelVariable[]): Promise<Target>;
      getPixels(flip?: boolean): Promise<Uint8ClampedArray>;
    }
    & IKernelRunShortcut;

  /** Settings under which a call may give a number, or typed arrays of any class. */
  export type TypedKernelSettings =
    & IGPUKernelSettings
    & ({ outputType: OutputType } | { precision: 'double' } | { reduce: Reduction });

  /** The result of a kernel with such settings. Narrow it with `as`. */
  export type TypedKernelOutput = number | TypedOutput | KernelOutput;

  /** Settings under which a kernel that returns a number for each cell gives one number for them all. */
  export type TotalKernelSettings = IGPUKernelSettings & { reduce: Reduction; reduceAxis?: null; pipeline?: false };

  export interface IPrimitiveSettings extends IWatchSettings {
    /** Whether to give a Texture. Unless set, it is whether the values are one. */
    pipeline?: boolean;
    asyncMode?: boolean;
  }

  export interface IScanSettings extends IPrimitiveSettings {
    /** Leaves each value out of its own sum, so that the result starts with 0. */
    exclusive?: boolean;
    /** Unless set, float32 for float32 values, and otherwise float64. */
    outputType?: OutputType | null;
  }

  export interface ICompactSettings extends IPrimitiveSettings {
    /** The constants of a function that is given as `keep`. */
    constants?: object | null;
  }

  export type PrimitiveValues = readonly (number | boolean)[] | TypedArray | Input | Texture;

  export type Keep = PrimitiveValues | ((this: IKernelFunctionThis, value: number) => number | boolean);

  export type PrimitiveOutput<Values, Settings, Result = TypedArray> =
    Settings extends { asyncMode: true } ? Promise<PrimitiveOutput<Values, Omit<Settings, 'asyncMode'>, Result>>
      : Settings extends { pipeline: true } ? Texture
        : Settings extends { pipeline: false } ? Result
          : Values extends Texture ? Texture : Result;

  export interface ISubKernelObject {
    [key: string]: FunctionSource;
  }

  export type ISubKernelArray = readonly FunctionSource[];

  export interface ISubKernelsResults {
    [key: string]: KernelOutput;
  }

  export interface IMappedKernelResult extends ISubKernelsResults {
    result: KernelOutput;
  }

  export interface IKernelMapRunShortcut<Map = ISubKernelObject>
    extends IKernelRunShortcutBase<IMappedKernelResult & { [Key in keyof Map]: KernelOutput }> {}

  export interface IPipelineSettings extends IWatchSettings {
    constants?: object;
    threads?: boolean | number;
  }

  /** Stands for an array or a result while a pipeline's function runs. It can only be passed to a kernel, or returned. */
  export interface IPipelineHandle {}

  export type PipelineFunction<Constants = any> = (this: { constants: Constants }, ...args: any[]) => unknown;
  export type PipelineResult = KernelOutput | KernelOutput[] | { [key: string]: KernelOutput };

  export interface IGradSettings {
    /** The arguments whose gradients are wanted, by position or by name. It defaults to the first. */
    wrt?: readonly (number | string)[];
  }

  export interface IValueAndGradients<Value = any> {
    value: Value;
    /** One for each entry of `wrt`, in the shape of its argument. */
    gradients: any[];
  }

  export interface IGradient<Result = any> {
    /** Takes the function's arguments, and then the gradient of its result unless that is one number. */
    (...args: unknown[]): Result extends Promise<infer Value> ? Promise<IValueAndGradients<Value>>
      : IValueAndGradients<Result>;
    /** Tells how the last call ran. The wording may change. */
    explain(): string;
    destroy(): void;
  }

  export interface IPipeline extends IPipelineRunShortcut {}

  export interface IPipelineRunShortcut {
    /** Arguments that are not arrays, textures or images reach the function as they are. */
    (...args: unknown[]): Promise<any>;
    readonly executorKind: string;
    readonly backend: string | null;
    readonly fallbackReason: string | null;
    /** Tells which steps of the last call were fused. The wording may change. */
    explain(): string;
    /** A constant that is left out keeps its value. */
    setConstants(constants: object): this;
    setOnProgress(handler: ProgressHandler | null): this;
    setSignal(signal: AbortSignalLike | null): this;
    destroy(): Promise<void>;
  }

  /** Makes kernels on one device, and holds the functions that they share. */
  export class GPU {
    static readonly isGPUSupported: boolean;
    static readonly isSinglePrecisionSupported: boolean;
    static readonly isWebAssemblySupported: boolean;
    static readonly isHeadlessGLSupported: boolean;
    static readonly isKernelMapSupported: boolean;
    static readonly isWebGLSupported: boolean;
    static readonly isWebGL2Supported: boolean;
    static readonly isWebGPUSupported: boolean;
    static readonly isCanvasSupported: boolean;
    static readonly isOffscreenCanvasSupported: boolean;
    static readonly isGPUHTMLImageArraySupported: boolean;
    /** For a device that is not available, the description says why. */
    static listDevices(): { name: string; available: boolean; description: string }[];
    static isWebGPUAvailable(): Promise<boolean>;
    static disableValidation(): void;
    static enableValidation(): void;

    constructor(settings?: IGPUSettings | null);

    mode: GPUMode | GPUInternalMode;
    Kernel: typeof Kernel;
    /** A fresh list of those that have been neither destroyed nor collected, oldest first. */
    readonly kernels: Kernel[];
    functions: IGPUFunction[];
    nativeFunctions: IGPUNativeFunction[];
    injectedNative: string | null;
    canvas: any;
    context: any;

    /** Outside dev mode only the function's text is used, so it sees only the outer names in `scope`. */
    createKernel<Args extends readonly unknown[] = any[], Constants = any>(
      source: NumberKernelFunction<Args, Constants>,
      settings: TotalKernelSettings & { asyncMode: true }): IAsyncKernelRunShortcut<number>;
    createKernel<Args extends readonly unknown[] = any[], Constants = any>(
      source: NumberKernelFunction<Args, Constants>,
      settings: TotalKernelSettings & { asyncMode?: false }): IKernelRunShortcutBase<number>;
    createKernel<Args extends readonly unknown[] = any[], Constants = any>(
      source: KernelFunction<Args, Constants> | string | IKernelJSON,
      settings: TypedKernelSettings & { asyncMode: true }): IAsyncKernelRunShortcut<TypedKernelOutput>;
    createKernel<Args extends readonly unknown[] = any[], Constants = any>(
      source: KernelFunction<Args, Constants> | string | IKernelJSON,
      settings: IGPUKernelSettings & { asyncMode: true }): IAsyncKernelRunShortcut;
    createKernel<Args extends readonly unknown[] = any[], Constants = any>(
      source: KernelFunction<Args, Constants> | string | IKernelJSON,
      settings: TypedKernelSettings): IKernelRunShortcutBase<TypedKernelOutput>;
    createKernel<Args extends readonly unknown[] = any[], Constants = any>(
      source: KernelFunction<Args, Constants>, settings?: IGPUKernelSettings | null): IKernelRunShortcut;
    createKernel<Returned extends ThreadRecord, Args extends readonly unknown[] = any[], Constants = any>(
      source: RecordKernelFunction<Returned, Args, Constants>,
      settings: IGPUKernelSettings & { asyncMode: true }): IAsyncKernelRunShortcut<RecordOutput<Returned>>;
    createKernel<Returned extends ThreadRecord, Args extends readonly unknown[] = any[], Constants = any>(
      source: RecordKernelFunction<Returned, Args, Constants>,
      settings?: IGPUKernelSettings | null): IKernelRunShortcutBase<RecordOutput<Returned>>;
    createKernel<Source extends Function | string | object>(
      source: Source, settings?: IGPUKernelSettings | null): IKernelRunShortcut;

    /** Each call gives `result`, and what each of the map's functions last returned in each cell. */
    createKernelMap<Args extends readonly unknown[] = any[], Constants = any, Map = ISubKernelObject>(
      map: ISubKernelObject | ISubKernelArray,
      source: KernelFunction<Args, Constants> | Function | string,
      settings?: IGPUKernelSettings | null): IKernelMapRunShortcut<Map>;

    /** Takes kernels and then a function that calls them. What passes between them stays on the device. */
    combineKernels(...kernelsThenFunction: [...Function[], (...args: any[]) => unknown]): IKernelRunShortcut;
    combineKernels(...kernelsThenFunction: Function[]): IKernelRunShortcut;

    /** Records the kernel calls that `orchestrate` makes, and runs them as one. */
    createPipeline<Constants = any>(
      orchestrate: PipelineFunction<Constants>, settings?: IPipelineSettings): IPipelineRunShortcut;

    /** Returns a function that gives the value of a kernel or a pipeline, and its gradients. */
    grad<Result>(forward: (...args: any[]) => Result, settings?: IGradSettings): IGradient<Result>;

    /** Returns a texture with a copy of the values. A typed array keeps its element type. */
    upload(values: NestedArray | Input | Texture): Texture;
    /** Returns the prefix sums, which are inclusive unless `exclusive` is set. */
    scan<Values extends PrimitiveValues, Settings extends IScanSettings = {}>(
      values: Values, settings?: Settings): PrimitiveOutput<Values, Settings>;
    /** Returns the values whose flag is neither 0 nor NaN, or that a function is true of, in order. */
    compact<Values extends PrimitiveValues, Settings extends ICompactSettings = {}>(
      values: Values, keep: Keep, settings?: Settings): PrimitiveOutput<Values, Settings>;
    /** Returns a copy in ascending order, with the same element type. -0 comes before 0, and NaN last. */
    sort<Values extends PrimitiveValues, Settings extends IPrimitiveSettings = {}>(
      values: Values, settings?: Settings): PrimitiveOutput<Values, Settings>;
    /** Returns the indices of the values in the order of `sort`, as int32s. Equal values keep their order. */
    argsort<Values extends PrimitiveValues, Settings extends IPrimitiveSettings = {}>(
      values: Values, settings?: Settings): PrimitiveOutput<Values, Settings, Int32Array>;

    /** Lets the kernels made from now on call a function. */
    addFunction<Args extends readonly unknown[] = any[], Constants = any>(
      source: GPUFunction<Args, Constants>, settings?: IGPUFunctionSettings): this;
    setFunctions(functions: readonly GPUFunction[]): this;
    addNativeFunction(name: string, source: string, settings?: IGPUFunctionSettings): this;
    setNativeFunctions(functions: readonly IGPUNativeFunction[]): this;
    injectNative(text: string): this;
    /** The scope of the kernels made from now on. */
    scope: KernelScope | null;
    setScope(scope: KernelScope | null): this;
    /** Destroys every kernel, on a later tick. */
    destroy(): Promise<void>;
  }

  /** Returns a function with this name and the text of `source`, but not its closure. */
  export function alias<Source extends Function>(name: string, source: Source): Source;

  export const utils: {
    /** Returns `'foo'` for `() => foo`, or the name that a minifier has given to `foo`. */
    getMinifySafeName<Named = unknown>(reference: () => Named): string;
    isFunction(value: unknown): value is Function;
    isFunctionString(value: unknown): boolean;
    getFunctionNameFromString(text: string): string | null;
    getFunctionBodyFromString(text: string): string;
    getArgumentNamesFromString(text: string): string[];
    isArray(value: unknown): boolean;
    getVariableType(value: unknown, strictIntegers?: boolean): string;
    getDimensions(value: KernelVariable, pad?: boolean): Int32Array;
    flattenTo(nested: NestedArray, target: number[] | TypedArray): void;
    splitArray<List extends number[] | TypedArray>(list: List, length: number): List[];
    flipPixels<Bytes extends Uint8Array | Uint8ClampedArray>(bytes: Bytes, width: number, height: number): Bytes;
    systemEndianness(): 'LE' | 'BE';
  };

  export const plugins: { mathRandom: object };
}

export = weft;
