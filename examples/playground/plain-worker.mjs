// Times a kernel as plain JavaScript, in ordinary loops over ordinary arrays. A whole frame can take seconds, so it
// draws as many rows as fit in a moment, spread over the picture, and scales their time up.
// Each kernel gets a worker of its own, so the engine's optimiser has seen no other.

/**
 * @typedef {Pick<import('./program.mjs').Program, 'declarations' | 'inputs' | 'call'> &
 *   { width: number, height: number, values: (number | boolean | ImageData)[] }} Job
 */

/** @typedef {{ milliseconds: number, rows: number, height: number } | { failure: string }} Timing */

// The first rows are not counted, because they run before the engine has optimised the function.
const WARM_UP_MS = 120;
const SAMPLE_MS = 25;
const FEWEST_ROWS = 8;

// A pixel is an array of four numbers, which a kernel may also read by name.
for (const [index, name] of [...'rgba'].entries()) {
  const get = /** @type {() => number} */ (Function(`return this[${index}]`));
  Object.defineProperty(Array.prototype, name, { get });
}

/**
 * Returns a picture as `rows[y][x]`, with the bottom row first.
 * @param {ImageData} picture
 */
function rowsOf({ data, width, height }) {
  return Array.from({ length: height }, (_, y) => {
    const row = [];
    for (let at = 4 * width * (height - 1 - y); row.length < width; at += 4) {
      row.push([data[at] / 255, data[at + 1] / 255, data[at + 2] / 255, data[at + 3] / 255]);
    }
    return row;
  });
}

/**
 * Returns a function that draws one row of the picture.
 * @param {Job} job
 * @returns {(y: number, ...values: unknown[]) => void}
 */
function compile({ declarations, inputs, call, width, height }) {
  const bytes = new Uint8ClampedArray(4 * width * height);
  const thread = { x: 0, y: 0, z: 0 };

  /** @type {(red: number | number[], green: number, blue: number, alpha?: number) => void} */
  const color = (red, green, blue, alpha = 1) => {
    if (typeof red === 'object') return color(red[0], red[1], red[2], red[3]);
    const at = 4 * (thread.y * width + thread.x);
    bytes[at] = 255 * red;
    bytes[at + 1] = 255 * green;
    bytes[at + 2] = 255 * blue;
    bytes[at + 3] = 255 * alpha;
  };

  const context = { thread, output: { x: width, y: height, z: 0 }, color };
  // Weft gives helpers the kernel's `this`, where JavaScript gives them the global object.
  Object.assign(globalThis, context);
  return Function(`${declarations}
    return ($y, ${inputs}) => {
      this.thread.y = $y;
      for (let $x = 0; $x < ${width}; $x++) {
        this.thread.x = $x;
        ${call}
      }
    };`).call(context);
}

/**
 * Returns the rows in an order of which any beginning is spread evenly, by steps of the golden ratio.
 * @param {number} height
 */
function spreadRows(height) {
  const rows = new Set();
  for (let step = 0; rows.size < height; step++) rows.add(Math.floor(height * ((0.5 + step * 0.6180339887) % 1)));
  return [...rows];
}

/** @type {ReturnType<typeof compile> | undefined} */
let drawRow;

/**
 * @param {Job} job
 * @returns {Timing}
 */
function time(job) {
  const values = job.values.map(value => (value instanceof ImageData ? rowsOf(value) : value));
  const order = spreadRows(job.height);
  if (!drawRow) {
    drawRow = compile(job);
    const end = performance.now() + WARM_UP_MS;
    for (let count = 0; performance.now() < end; count++) drawRow(order[count % job.height], ...values);
  }
  const start = performance.now();
  let rows = 0;
  while (rows < job.height && (rows < FEWEST_ROWS || performance.now() - start < SAMPLE_MS)) {
    drawRow(order[rows++], ...values);
  }
  return { milliseconds: (performance.now() - start) * job.height / rows, rows, height: job.height };
}

/** @param {MessageEvent<Job>} event */
onmessage = ({ data: job }) => {
  try {
    postMessage(time(job));
  } catch (error) {
    postMessage({ failure: `it throws “${error}”. Weft reads 0 outside an array, and rounds an index down` });
  }
};
