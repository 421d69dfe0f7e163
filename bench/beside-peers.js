// Measures and prints a table of Weft beside gpu.js and plain JavaScript, one row at a time.
'use strict';

const { referenceFor, setupsOf } = require('./columns');
const { runRounds } = require('./rounds');
const { Series } = require('./series');
const { estimateMedian, estimateRatio } = require('./statistics');
const { meanLines, ratioText, remarkLines, startTable, timeText } = require('./table');

/** @import { Column, Ratio } from './columns' */
/** @import { Workload } from './workloads' */

/** @typedef {Map<string, Series[]>} Cells The series of each column, by the column's name. */

const SECONDS_PER_ROW = 4;

// A peer that is within this factor of the fastest may yet turn out to be the fastest, so it keeps taking turns.
const CLOSE_FACTOR = 1.25;

/**
 * Returns how many times as long one series takes as another, in the rounds that both have.
 * @param {Series} series
 * @param {Series} other
 */
const slowdown = (series, other) => estimateRatio(series.times, other.times).median;

/**
 * Returns the series of the named columns that have times, the fastest first.
 * @param {Cells} cells
 * @param {string[]} names
 */
function ranked(cells, names) {
  const timed = names.flatMap(name => cells.get(name) ?? []).filter(({ times }) => times.length > 0);
  return timed.sort((a, b) => slowdown(a, b) - 1);
}

/**
 * Returns Weft's series paired with the fastest peer's, and then with each that is close to the fastest.
 * @param {Cells} cells
 * @param {Ratio} ratio
 */
function pairsOf(cells, { own, peers }) {
  const close = ranked(cells, peers).filter((peer, _, [fastest]) => slowdown(peer, fastest) <= CLOSE_FACTOR);
  return ranked(cells, [own].flat()).slice(-1).flatMap(weft => close.map(peer => [peer, weft]));
}

/**
 * @param {Cells} cells
 * @param {Ratio} ratio
 */
function ratioOf(cells, ratio) {
  const [peer, weft] = pairsOf(cells, ratio)[0] ?? [];
  return estimateRatio(peer?.times ?? [], weft?.times ?? []);
}

/**
 * @param {Workload} workload
 * @param {Column[]} columns
 * @param {Ratio[]} ratios
 * @param {number} seconds
 * @returns {Promise<Cells>}
 */
async function measureRow(workload, columns, ratios, seconds) {
  const expected = {};
  const cells = new Map(columns.map(column =>
    [column.name, setupsOf(column, workload).map(setup => new Series(workload, setup, expected))]));
  const referenceColumn = referenceFor(workload);
  const [reference] = cells.get(referenceColumn.name) ?? [new Series(workload, referenceColumn, expected)];
  // The reference goes first, since the first result is the one against which the rest are checked.
  const series = [...cells.values()].flat().sort((a, b) => Number(b === reference) - Number(a === reference));
  if (!series.includes(reference)) {
    await reference.start();
    await reference.close();
  }
  for (const one of series) await one.warmUp();
  await runRounds([{ series, pairs: () => ratios.flatMap(ratio => pairsOf(cells, ratio)) }], seconds);
  for (const one of series) await one.close();
  if (reference.fault) throw new Error(`The reference for ${workload.name} failed: ${reference.remark}`);
  return cells;
}

/**
 * Prints the table, and returns whether all of Weft's results were right.
 * @param {{ args: string[], workloads: Workload[], columns: Column[], ratios: Ratio[], seconds?: number }} choices
 */
async function printBesidePeers({ args, workloads, columns, ratios: allRatios, seconds = SECONDS_PER_ROW }) {
  const isChosen = (/** @type {string} */ name) => columns.some(column => column.name === name);
  const ratios = allRatios.filter(({ own, peers }) => [own].flat().some(isChosen) && peers.some(isChosen));
  const printRow = startTable(args, [...columns, ...ratios].map(({ title }) => title));
  const counted = [], remarks = [];
  let isRight = true;
  for (const workload of workloads) {
    const cells = await measureRow(workload, columns, ratios, seconds);
    // A column shows its fastest series or, if none has times, the fault of its first.
    const shown = columns.map(({ name }) => ranked(cells, [name])[0] ?? cells.get(name)[0]);
    const estimates = ratios.map(ratio => ratioOf(cells, ratio));
    printRow(workload.title, [
      ...shown.map(series => (series ? series.fault ?? timeText(estimateMedian(series.times)) : 'none')),
      ...estimates.map(ratioText),
    ]);
    if (!workload.isOverhead) counted.push({ name: workload.name, estimates });
    remarks.push(...columns.flatMap(({ title }, i) => remarkLines(`${workload.title}, ${title}`, shown[i])));
    isRight &&= !columns.some(({ isWeft }, i) => isWeft && shown[i]?.fault);
  }
  const means = ratios.flatMap((label, i) =>
    meanLines(label, counted.map(({ name, estimates }) => ({ name, ratio: estimates[i] }))));
  console.log(['', ...means, ...remarks].join('\n'));
  return isRight;
}

module.exports = { printBesidePeers };
