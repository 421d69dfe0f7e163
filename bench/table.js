// Formats tables and their figures as Markdown, padded so that they also read well in a terminal.
'use strict';

const os = require('node:os');
const { geometricMean, isSettled, spreadOf } = require('./statistics');

/** @import { Series } from './series' */
/** @import { Estimate } from './statistics' */

const TITLE_WIDTH = 40;
const MIN_CELL_WIDTH = 14;

/** @param {number} value */
const numberText = value => (value < 1000 ? value.toPrecision(3) : String(Number(value.toPrecision(3))));

/**
 * Returns "2.01× ±2%" for a settled estimate, and only its interval, as in "(1.02–3.42×)", for another.
 * @param {Estimate} estimate
 * @param {number} scale
 * @param {string} unit
 */
function estimateText(estimate, scale, unit) {
  if (estimate.count === 0) return '';
  const percent = Math.ceil(100 * spreadOf(estimate));
  if (isSettled(estimate)) return `${numberText(scale * estimate.median)}${unit} ±${percent}%`;
  return `(${[...new Set([estimate.low, estimate.high].map(end => numberText(scale * end)))].join('–')}${unit})`;
}

/** @param {Estimate} ms */
const timeText = ms => (ms.median < 1 ? estimateText(ms, 1000, ' µs') : estimateText(ms, 1, ' ms'));

/** @param {Estimate} ratio */
const ratioText = ratio => estimateText(ratio, 1, '×');

/**
 * Prints the command, the machine and the table's heading. Returns a function that prints a row.
 * @param {string[]} args The command's arguments.
 * @param {string[]} titles The titles of the columns after the first.
 */
function startTable(args, titles) {
  const widths = titles.map(title => Math.max(title.length, MIN_CELL_WIDTH));
  /** @param {string} title @param {string[]} cells */
  const printRow = (title, cells) =>
    console.log(`| ${[title.padEnd(TITLE_WIDTH), ...cells.map((cell, i) => cell.padStart(widths[i]))].join(' | ')} |`);
  const overrides = Object.entries(process.env).filter(([name]) => name.startsWith('WEFT_'));
  const command = [...overrides.map(entry => entry.join('=')), 'bench/run', ...args].join(' ');
  const machine = `${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.versions.node}`;
  console.log(`\`${command}\` on ${machine}.\n`);
  printRow('Workload', titles);
  printRow('-'.repeat(TITLE_WIDTH), widths.map(width => ':'.padStart(width, '-')));
  return printRow;
}

/**
 * Returns a list item with the geometric mean of some ratios and their extremes, or nothing for fewer than two. A
 * ratio that has not settled counts by its median, since leaving it out would bias the mean.
 * @param {{ title: string, meaning: string }} label
 * @param {{ name: string, ratio: Estimate }[]} rows
 */
function meanLines({ title, meaning }, rows) {
  const counted = rows.filter(({ ratio }) => ratio.count > 0).sort((a, b) => a.ratio.median - b.ratio.median);
  if (counted.length < 2) return [];
  const mean = geometricMean(counted.map(({ ratio }) => ratio));
  const unsettledCount = counted.filter(({ ratio }) => !isSettled(ratio)).length;
  const extent = `${counted.length} rows${unsettledCount > 0 ? `, ${unsettledCount} of them unsettled` : ''}`;
  const [lowest, highest] = [0, counted.length - 1].map(i => `${ratioText(counted[i].ratio)}, for ${counted[i].name}`);
  return [
    `- **${title}** is ${meaning}: **${ratioText(mean)}** by geometric mean over ${extent}.`,
    `  The lowest is ${lowest}, and the highest ${highest}.`,
  ];
}

/**
 * Returns a list item with a series' remark, or nothing if it has none.
 * @param {string} label
 * @param {Series | undefined} series
 */
const remarkLines = (label, series) => (series?.remark ? [`- ${label}: ${series.remark.split('\n')[0]}`] : []);

module.exports = { meanLines, ratioText, remarkLines, startTable, timeText };
