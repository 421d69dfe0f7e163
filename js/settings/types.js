// The types of a kernel's settings, and of the state that a kernel shares with the code that runs it.
'use strict';

/** @import { DeviceHandle, Watcher } from '../engine/types' */
/** @import { WeakList } from '../engine/weak-list' */
/** @import { AddedFunction, Layout, NativeFunction, Part, SubKernel } from '../source/types' */

/** @typedef {{ size: number, op: string }} Scatter */

/** @typedef {Record<string, unknown> | (() => unknown)} ScopeSetting */

/**
 * @typedef {object} Settings
 * @property {number[] | ((...values: unknown[]) => unknown) | null} output
 * @property {Record<string, unknown> | null} constants
 * @property {ScopeSetting | null} scope
 * @property {Record<string, string> | null} constantTypes
 * @property {(string | undefined)[] | null} argumentTypes
 * @property {string | null} returnType
 * @property {readonly AddedFunction[]} functions
 * @property {readonly NativeFunction[]} nativeFunctions
 * @property {string | null} injectedNative
 * @property {readonly SubKernel[] | null} subKernels Any array here, even an empty one, makes the result a map object.
 * @property {boolean} pipeline
 * @property {boolean} graphical
 * @property {boolean} asyncMode
 * @property {boolean} debug
 * @property {any} canvas
 * @property {any} context
 * @property {boolean} dynamicOutput
 * @property {boolean} dynamicArguments
 * @property {number} loopMaxIterations
 * @property {number | null} randomSeed
 * @property {string | null} precision It is null unless the user has set it, on the kernel or on its GPU.
 * @property {string | null} outputType
 * @property {boolean} flat
 * @property {string | null} reduce
 * @property {string | null} reduceAxis
 * @property {Scatter | null} scatter
 * @property {Watcher['onProgress']} onProgress
 * @property {Watcher['signal']} signal
 * @property {boolean} immutable
 * @property {boolean} strictIntegers
 * @property {boolean | null} optimizeFloatMemory
 * @property {boolean | null} fixIntegerDivisionAccuracy
 * @property {boolean} useLegacyEncoder
 * @property {string | null} tactic
 */

/**
 * @typedef {object} Mode
 * @property {'gpu' | 'webgpu' | 'webasm' | 'cpu' | 'dev'} backend The backend of gpu.js that it behaves as.
 * @property {string | null} device The engine's name for the device, or null for the best one. Dev mode opens none.
 * @property {boolean} cpu Whether to follow gpu.js's cpu mode where that differs from its GL.
 * @property {boolean} float64 Whether every call computes in float64, so that plain arrays are converted to that.
 * @property {boolean} widens Whether a call computes in float64 if its data needs that.
 * @property {boolean} textures Whether the results of a pipeline kernel are Textures.
 * @property {boolean} dev Whether the user's own function runs, in place of compiled code.
 * @property {boolean} async Whether every kernel is in `asyncMode`.
 * @property {boolean} [emulatesFloat64] Whether WebGPU takes double precision, as it does for Weft's own kernels.
 * @property {boolean} [readsAsStored] Whether an uploaded texture gives its float32s even to a call in float64.
 */

/**
 * The public members of a GPU object that its kernels read.
 * @typedef {Pick<Settings, 'functions' | 'nativeFunctions' | 'injectedNative' | 'scope'> & { mode: string }} GpuState
 */

/**
 * The reader of a kernel's scope, which js/call/scope.js implements and describes.
 * @typedef {object} Scope
 * @property {Part[]} parts
 * @property {number} argumentCount
 * @property {Layout} layout
 * @property {boolean} isActive
 * @property {() => void} invalidate
 * @property {(owner: Owner, given: unknown[], beforeChange: () => void) => unknown[]} read
 * @property {(source: string, count: number) => string} signatureOf
 */

/**
 * The state of a Kernel that its runner can see.
 * @typedef {object} Owner
 * @property {number[] | null} computedOutput The sizes that a function in `output` gave for the latest call.
 * @property {{ call(values: unknown[]): unknown } | null} repeatedCall The fast path for a call like the last. It is
 *   dropped at any change to the kernel, and whenever other arguments are encoded.
 * @property {object} kernel The Kernel.
 * @property {GpuState | null} gpu It is null for a kernel that was made directly from its class.
 * @property {Mode} mode
 * @property {DeviceHandle | null} device It is null in dev mode.
 * @property {string} source
 * @property {Function | null} original The object that the text came from.
 * @property {Scope} scope The GPU's scope and the kernel's, as the latest call read them.
 * @property {Settings} settings The current settings. The runner is told of each change.
 */

/**
 * What a GPU's kernels have in common.
 * @typedef {object} Shared
 * @property {string} modeName
 * @property {unknown} deviceName The `device` setting, or null.
 * @property {Record<string, unknown>} defaults The settings that the GPU was given for its kernels.
 * @property {WeakList<any> | null} kernels The GPU's list of its kernels.
 */

/**
 * Where a kernel is to run. The canvas and the context are those given to its GPU, or else to the first kernel.
 * @typedef {Pick<Owner, 'gpu' | 'mode' | 'device'> & Pick<Settings, 'canvas' | 'context'> & Shared} Environment
 */

module.exports = {};
