// Measures and prints a table of this checkout of Weft beside another, for `bench/run --against`. Every turn has a
// fresh process, and each round visits every row, so that neither a lucky process nor a busy moment decides a row.
'use strict';

const { runRounds } = require('./rounds');
const { Series } = require('./series');
const { estimateMedian, estimateRatio } = require('./statistics');
const { meanLines, ratioText, remarkLines, startTable, timeText } = require('./table');

/** @import { Column } from './columns' */
/** @import { Workload } from './workloads' */

const SECONDS_PER_ROW = 6.5;

const RATIOS = [
  { title: 'Ratio', meaning: `this checkout's time over the other's`, field: 'times' },
  { title: 'First result', meaning: `that ratio for a process's first call`, field: 'firstTimes' },
];

/**
 * Prints the table, and returns whether both checkouts ran every workload and their results agreed.
 * @param {{ args: string[], workloads: Workload[], columns: Column[], against: string, seconds?: number }} choices
 */
async function printAgainst({ args, workloads, columns: [column], against, seconds = SECONDS_PER_ROW }) {
  const printRow = startTable(args, ['Other', 'This', ...RATIOS.map(({ title }) => title)]);
  const rows = workloads.map(workload => {
    const expected = {};
    const series = [{ ...column, library: against }, column].map(setup =>
      new Series(workload, setup, expected, { isFresh: true }));
    return { workload, series, pairs: () => [series] };
  });
  await runRounds(rows, seconds * rows.length);

  const ratios = RATIOS.map(({ field }) => rows.map(({ workload, series: [other, own] }) =>
    ({ name: workload.name, ratio: estimateRatio(own[field], other[field]) })));
  rows.forEach(({ workload, series }, i) => printRow(workload.title, [
    ...series.map(({ fault, times }) => fault ?? timeText(estimateMedian(times))),
    ...ratios.map(list => ratioText(list[i].ratio)),
  ]));
  const remarks = rows.flatMap(({ workload: { title }, series: [other, own] }) =>
    [...remarkLines(`${title}, other`, other), ...remarkLines(`${title}, this`, own)]);
  console.log(['', ...RATIOS.flatMap((label, i) => meanLines(label, ratios[i])), ...remarks].join('\n'));
  return rows.every(({ series }) => series.every(({ fault }) => !fault));
}

module.exports = { printAgainst };
