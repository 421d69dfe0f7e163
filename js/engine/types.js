// The types of the interface through which js/ calls the engine. The interface follows include/weft.h.
'use strict';

/** @import { ElementType } from '../base/element-types' */
/** @import { TypedArray } from '../base/objects' */

/**
 * A handle owns a device, a kernel, a plan or a buffer, or is empty. What it owns is freed when it is collected.
 * A WebGPU device, and its kernels and plans, have a link.
 * @typedef {{ readonly number: number, link?: WebGpuLink }} Handle
 */

/**
 * What the rest of js/ uses of a link to a GPUDevice. webgpu/link.js implements it.
 * @typedef {object} WebGpuLink
 * @property {{ adapter: any, objects: { device: any }, loss: string | null } | null} session
 * @property {string | null} refusal
 * @property {() => Promise<any>} open
 * @property {(session: any, cause: string) => void} lose
 * @property {(task: unknown, watcher: Watcher, onChange: () => void) => any} submit
 * @property {(buffer: Handle) => boolean} holds
 * @property {<T extends TypedArray>(buffer: Handle, target: T) => Promise<T>} fetch
 * @property {(buffer: Handle) => any} share
 * @property {(buffer: Handle, gpuBuffer: unknown) => void} import
 * @property {(gpuBuffer: unknown) => any} copy
 * @property {(image: Handle, context: any, width: number) => Promise<void>} show
 * @property {() => void} trim
 * @property {Handle} device
 */

/**
 * The canvas and the WebGL context of one GPU object in a browser. web/screen.js implements it.
 * @typedef {object} Display
 * @property {any} canvas
 * @property {any} context It is undefined if the browser gives none.
 * @property {(canvas: unknown) => boolean} showsOn
 * @property {(image: Handle) => void} show
 * @property {() => void} close
 */

/**
 * A handle to a device. Only a device that may run on a browser's WebGL has a screen.
 * @typedef {Handle & { screen?: Display, showingOn?(given: CanvasSettings): DeviceHandle }} DeviceHandle
 */

/**
 * The part of a Frame that an engine uses. frame.js describes the encoding.
 * @typedef {object} Message
 * @property {ArrayBufferLike} buffer
 * @property {Float64Array} fields A view of the buffer.
 * @property {Uint8Array} bytes Another.
 * @property {unknown[]} objects
 * @property {Handle} target
 * @property {{ blocks: TypedArray[] } | null} writes The typed arrays among the objects that the call writes in place.
 * @property {(count: number) => void} addCount
 */

/** @typedef {{ device: string, fallbackReason: string | null }} Placement */

/** @typedef {'single' | 'double' | 'automatic'} Precision */

/** @typedef {'scan' | 'compact' | 'count' | 'exclusiveScan' | 'sort' | 'argsort'} Primitive */

/**
 * @typedef {object} Collective
 * @property {string | null} operator The operator's name, such as 'sum', or null for a kernel that neither reduces nor
 *   scatters.
 * @property {boolean} isScatter
 * @property {number} axis The axis of a reduction, or -1 for all.
 */

/**
 * @typedef {object} KernelOptions
 * @property {Precision} precision
 * @property {boolean} dynamicOutput
 * @property {boolean} dynamicArguments
 * @property {boolean} likeCpuMode
 * @property {boolean} fastMath
 * @property {boolean} emulatesFloat64
 * @property {boolean} [writesInPlace]
 * @property {number} loopLimit The cap on a loop's trips, or 0 for none.
 */

/** @typedef {'argument' | 'value' | 'function' | 'opaque'} OuterKind */

/**
 * @typedef {object} Definition
 * @property {string | null} name
 * @property {string} source
 * @property {boolean} isMapped
 * @property {boolean} isGlsl
 * @property {boolean} [isUnqualified] A call through a module is refused.
 * @property {boolean} [isAmbiguous] Every call is refused.
 * @property {boolean} [isForeign] It sees no short outer name.
 * @property {OuterKind} [outer] What it is, if it defines an outer name.
 * @property {boolean} returnsInteger
 * @property {bigint} integerParameters Bit n is set if argument n is truncated.
 */

/**
 * A failure is thrown as an Error whose `code` names a weft_status, with `line` and `column` if it has a
 * position. A "call" is a frame that holds a kernel or a plan, the list of its arguments and the number of its
 * results.
 *
 * @typedef {object} Engine
 * @property {boolean} isInBrowser
 * @property {boolean} copiesArrays Whether it copies the arrays of a frame. If not, a DeferredArray has to be OF_ROWS.
 * @property {() => Handle} createHandle
 * @property {(handle: Handle) => void} empty Frees what a handle owns.
 * @property {<T extends object>(target: T) => { deref(): T | undefined }} referWeakly Makes a weak reference. An object
 *   may have only one.
 *
 * @property {(name: string | null) => DeviceHandle} openDevice Opens a device, or for null the best one.
 * @property {(gpuDevice: object | null) => DeviceHandle} openWebGpu Opens WebGPU, on the program's device if one is
 *   given. Its kernels must be submitted, and never run.
 * @property {() => string | null} whyNoWebGpu
 * @property {() => string[]} listDevices It leaves out WebGPU.
 * @property {(device: DeviceHandle) => string} describeDevice
 * @property {(device: DeviceHandle) => void} waitForDevice
 *
 * @property {(device: DeviceHandle, source: string) => Handle} createKernel
 * @property {(device: DeviceHandle, primitive: Primitive) => Handle} createPrimitive
 * @property {(kernel: Handle) => Placement} placementOf
 * @property {(kernel: Handle, array: number) => boolean} writes Whether the call that was last prepared writes to one
 *   of its arrays.
 * @property {(kernel: Handle, result: number) => string | null} fieldName The field that one of its results holds.
 * @property {(kernel: Handle, definition: Definition) => void} define
 * @property {(kernel: Handle, source: string) => void} addFunctions
 * @property {(kernel: Handle) => void} clearFunctions
 * @property {(frame: Message) => void} setConstants The frame holds a kernel, and a record that is copied.
 * @property {(kernel: Handle, options: KernelOptions) => void} setOptions
 * @property {(kernel: Handle, collective: Collective, sizes: number[]) => void} setCollective Sets the reduction or the
 *   scatter, and the sizes of the grid that it runs over.
 * @property {(kernel: Handle, seed: bigint) => void} setSeed
 * @property {(reduction: Collective, sizes: number[], precision: Precision) => number[]} reductionLayout
 *   Returns the weft_element and then the sizes of the result of reducing a grid. It needs no device.
 *
 * @property {(frame: Message) => void} createBuffer
 *   The frame holds a device, the handle to fill, and then an array to copy, or 0 and a grid of zeros.
 * @property {(buffer: Handle, target: TypedArray) => void} readBuffer
 * @property {(buffer: Handle) => boolean} isShared Whether a task, a plan or a constant holds it too.
 *
 * @property {(device: DeviceHandle) => Handle} createPlan
 * @property {(frame: Message) => number} addStep The frame holds a plan, a kernel, its arguments and a grid.
 * @property {(plan: Handle, step: number) => void} addResult
 * @property {(frame: Message) => void} createGradient The frame holds a plan, the handle to fill, how many inputs the
 *   plan has, and the positions of `wrt` after their count.
 *
 * @property {(frame: Message, isAsync?: boolean) => number[]} prepare Compiles a call, followed by the grid of a
 *   kernel's result. For each result of a kernel it returns the components in a cell. For each of a plan it returns six
 *   numbers: the weft_element, the rank, three sizes and the components.
 * @property {(frame: Message) => string} emit The frame is as for `prepare`, followed by the format.
 * @property {(kernelOrPlan: Handle) => string} explain
 * @property {(frame: Message) => void} run Runs a call, followed by its results. A kernel's is refused unless it
 *   writes the arrays and returns the fields that the call which was last prepared does.
 * @property {<T>(frame: Message, results: unknown, finish: () => T, watcher: Watcher, isReadAtOnce?: boolean)
 *   => Promise<T>} submit Runs the call of a kernel or a plan in the background. `results` holds the result arrays,
 *   which nobody may touch until `finish` is called. `isReadAtOnce` says that `finish` reads the result buffers.
 * @property {<T>(finish: () => T, watcher?: Watcher) => Promise<T>} inOrder
 *   Calls `finish` once all earlier submissions have settled.
 * @property {<T>(buffer: Handle, finish: () => T) => Promise<T>} whenReadable Works like `inOrder`, but also waits
 *   until reading the buffer would not block on a GPU.
 *
 * @property {(bytes: number) => ArrayBuffer} allocate Returns fresh storage, whose contents are unspecified.
 * @property {(message: string) => void} warn
 * @property {() => number} compileCount Returns how many times this process has compiled a kernel.
 */

/**
 * The progress handler and the abort signal of an async call.
 * @typedef {object} Watcher
 * @property {((fraction: number) => void) | null} onProgress
 * @property {AbortSignal | null} signal
 */

/** @typedef {{ canvas?: any, context?: any }} CanvasSettings */

/**
 * @typedef {object} Grid
 * @property {ArrayLike<number>} sizes The size of each axis, x first.
 * @property {number} components
 * @property {number} flags The flags of weft.h's weft_array.
 * @property {ElementType} [type] The element type, which defaults to float32. An array has the type of its data.
 */

/**
 * The facts about nested arrays that a flat copy of their numbers does not show.
 * @typedef {object} Irregularities
 * @property {boolean} [isTyped] Whether the rows are all typed arrays of the data's class.
 * @property {boolean} [isInPlace] Whether the data is the program's own memory, and no copy.
 * @property {boolean} [isRounded] Whether the data are fractions that have been rounded to float32.
 * @property {Uint8Array | number} [kinds] The weft_kind of each element, or one kind for all. It is unset if they are
 *   all numbers.
 * @property {Int32Array[]} [starts] It is set only for a ragged array. For each level but the last, it holds where each
 *   list starts among the items of its level, and then where the last ends.
 */

/**
 * The counterpart of a weft_array. Strides count elements, and are 0 where there are no gaps. It may have up to 6
 * sizes, and then has no gaps.
 * @typedef {Grid & Irregularities & { data: TypedArray, rowStride: number, planeStride: number }} Layout
 */

/**
 * The grid of a result or a texture.
 * @typedef {object} ResultGrid
 * @property {number[]} sizes
 * @property {number} components
 * @property {number} flags
 * @property {ElementType} type
 * @property {number} elements
 * @property {'nested' | 'flat' | 'number'} shape The form in which the user gets it. If the cell of a 'number' is a
 *   vector, that is a flat array.
 */

module.exports = {};
