// Reads the command line of bench/run, and prints the table that it asks for.
'use strict';

const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { printAgainst } = require('./against');
const { printBesidePeers } = require('./beside-peers');
const {
  BROWSER_COLUMNS, COLUMNS, ONE_THREAD_COLUMNS, PLAIN_RATIO, PROGRAM_COLUMNS, RATIOS, RECORD_COLUMNS, SPELLING_COLUMNS,
  WEBGPU_COLUMNS,
} = require('./columns');
const { ASYNC_WORKLOADS, WORKLOADS } = require('./workloads');
const { COLLECTIVES } = require('./workloads/collectives');
const { IRREGULAR } = require('./workloads/irregular');
const { PROGRAMS } = require('./workloads/programs');
const { RECORDS } = require('./workloads/records');

// Weft's GL backend has no scatter, scan, compaction or sort.
const COLLECTIVE_COLUMNS = 'weft,wasm,cpu,webasm,headlessgl,js';

const MAIN_TABLE = { columns: COLUMNS, workloads: WORKLOADS, ratios: RATIOS };

/** Each flag chooses a table, which has these in place of the main table's. */
const TABLES = {
  folds: { workloads: COLLECTIVES, ratios: [...RATIOS, PLAIN_RATIO] },
  irregular: { columns: SPELLING_COLUMNS, workloads: IRREGULAR },
  programs: { columns: PROGRAM_COLUMNS, workloads: PROGRAMS, ratios: [PLAIN_RATIO] },
  records: { columns: RECORD_COLUMNS, workloads: RECORDS },
  browser: { columns: BROWSER_COLUMNS },
  webgpu: { columns: WEBGPU_COLUMNS, workloads: ASYNC_WORKLOADS },
  wasm: { columns: ONE_THREAD_COLUMNS },
};

/** @param {{ name: string }[]} items */
const namesOf = items => items.map(({ name }) => name).join(', ');

const USAGE =
  `usage: bench/run [--folds | --irregular | --programs | --records | --browser | --webgpu | --wasm]
                 [--against FOLDER] [--only WORKLOAD,...] [--columns COLUMN,...] [--seconds N]

Prints a Markdown table of times. Fails if Weft fails or gives a wrong result.
  --folds    time scatter, scan, compaction and sort, by default in the columns ${COLLECTIVE_COLUMNS}
  --gradients time gradients, beside hand-written ones and JAX; it takes no other option
  --irregular time irregular kernels in several spellings, on one thread, beside plain JavaScript
  --programs time the examples that are whole programs, beside plain JavaScript
  --records  time kernels on records, beside their twins on separate arrays
  --browser  run in headless Chromium
  --webgpu   time the webgpu mode in headless Chromium
  --wasm     time the package with no addon on one thread, beside plain JavaScript and hand-written WebAssembly
  --against  compare one of Weft's columns, by default the first, with that of another built checkout
  --seconds  how long a row may repeat while its ratios settle
Workloads: ${namesOf(WORKLOADS)}
Workloads with --folds: ${namesOf(COLLECTIVES)}
Workloads with --irregular: ${namesOf(IRREGULAR)}
Workloads with --programs: ${namesOf(PROGRAMS)}
Workloads with --records: ${namesOf(RECORDS)}
Columns: ${namesOf(COLUMNS)}
Columns with --browser: ${namesOf(BROWSER_COLUMNS)}
Columns with --webgpu: ${namesOf(WEBGPU_COLUMNS)}
Columns with --wasm: ${namesOf(ONE_THREAD_COLUMNS)}`;

/**
 * @template {{ name: string }} Item
 * @param {Item[]} items
 * @param {string | undefined} list The names to select, with commas between them, or undefined for all.
 */
function select(items, list) {
  const names = list?.split(',');
  const unknown = names?.find(name => !items.some(item => item.name === name));
  if (unknown !== undefined) throw new Error(`'${unknown}' is not one of the choices`);
  return items.filter(({ name }) => names?.includes(name) ?? true);
}

/**
 * Returns the other checkout's absolute path. Without its addon, Weft would run as WebAssembly and still be timed.
 * @param {string} folder
 * @param {import('./columns').Column[]} columns
 */
function findCheckout(folder, [column, ...others]) {
  if (others.length > 0 || !column.isWeft) throw new Error('--against takes one of Weft\'s columns');
  const products = column.script ? [column.script] : ['build/weft.node', 'prebuilds'];
  if (!products.some(product => existsSync(path.join(folder, product)))) {
    throw new Error(`${folder} is not a built checkout of Weft; run \`make build\` there`);
  }
  return path.resolve(folder);
}

/** @param {string[]} args */
function readChoices(args) {
  const flag = { type: 'boolean' }, text = { type: 'string' };
  const options = {
    ...Object.fromEntries(Object.keys(TABLES).map(name => [name, flag])),
    help: flag, against: text, only: text, columns: text, seconds: text,
  };
  const { values } = parseArgs({ args, options });
  const [chosen, other] = Object.keys(TABLES).filter(name => values[name]);
  if (other) throw new Error(`--${chosen} and --${other} cannot be combined`);
  const table = { ...MAIN_TABLE, ...TABLES[chosen] };
  const seconds = values.seconds === undefined ? undefined : Number(values.seconds);
  if (!((seconds ?? 0) >= 0)) throw new Error(`'${values.seconds}' is not a number of seconds`);

  const isAgainst = values.against !== undefined;
  const defaultColumns = isAgainst ? table.columns[0].name : values.folds && COLLECTIVE_COLUMNS;
  const columns = select(table.columns, values.columns ?? defaultColumns);
  const hasBothLists = isAgainst && !chosen && columns[0].name === 'weft';
  const workloads = [...table.workloads, ...(hasBothLists ? COLLECTIVES : [])];
  return {
    args,
    seconds,
    columns,
    wantsHelp: values.help,
    workloads: select(workloads, values.only),
    ratios: table.ratios,
    against: isAgainst ? findCheckout(values.against, columns) : undefined,
  };
}

/** Installs gpu.js and brain.js if they are missing. The output goes to stderr, so that stdout holds only the table. */
function installPeers() {
  return spawnSync(path.join(__dirname, 'install-peers'), { stdio: ['inherit', 2, 2] }).status === 0;
}

/**
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
async function main(args) {
  if (String(args) === '--gradients') return require('./gradients/main').printGradients().then(() => 0);
  let choices;
  try {
    choices = readChoices(args);
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
    return 2;
  }
  if (choices.wantsHelp) {
    console.log(USAGE);
    return 0;
  }
  const needsPeers = choices.columns.some(({ isPeer }) => isPeer) || choices.workloads.some(({ train }) => train);
  if (needsPeers && !installPeers()) return 1;
  return await (choices.against ? printAgainst : printBesidePeers)(choices) ? 0 : 1;
}

module.exports = { main };
