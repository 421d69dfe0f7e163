// Times the columns of a table in interleaved rounds, until their ratios settle or the time is up.
'use strict';

const { FEWEST_ROUNDS, estimateMedian, estimateRatio, isSettled, spreadOf } = require('./statistics');

/** @import { Series } from './series' */

/**
 * The measurements of one workload.
 * @typedef {object} Row
 * @property {Series[]} series
 * @property {() => Series[][]} pairs Returns the pairs of series whose ratios the table may print.
 */

// A ratio needs no more rounds once it has this many, and its spread is within this share of it.
const PRECISE_ROUNDS = 5;
const PRECISE_SPREAD = 0.03;

// A series takes no more turns once its calls have taken this long. One that no ratio depends on has the lower limit.
const PAIRED_LIMIT_MS = 10000;
const UNPAIRED_LIMIT_MS = 1500;

/**
 * Returns the series that take a turn in this round.
 * @param {Row} row
 * @param {number} round
 * @param {boolean} isLate
 */
function dueSeries({ series, pairs }, round, isLate) {
  /** @param {boolean} isNarrow Whether the figure's interval is narrow enough. */
  const needsRound = isNarrow => round < FEWEST_ROUNDS || (!isLate && (round < PRECISE_ROUNDS || !isNarrow));
  /** @param {Series} one @param {number} limitMs */
  const canGoOn = (one, limitMs) => !one.fault && one.times.length === round && (round === 0 || one.spentMs < limitMs);
  const paired = pairs().filter(([over, under]) => canGoOn(over, PAIRED_LIMIT_MS) && canGoOn(under, PAIRED_LIMIT_MS) &&
    needsRound(spreadOf(estimateRatio(over.times, under.times)) <= PRECISE_SPREAD)).flat();
  return series.filter(one =>
    paired.includes(one) || (canGoOn(one, UNPAIRED_LIMIT_MS) && needsRound(isSettled(estimateMedian(one.times)))));
}

/**
 * Runs rounds across all the rows. After `seconds`, it runs only those that a figure needs in order to settle at all.
 * @param {Row[]} rows
 * @param {number} seconds
 */
async function runRounds(rows, seconds) {
  const deadline = performance.now() + 1000 * seconds;
  for (let round = 0, isActive = true; isActive; round++) {
    isActive = false;
    for (const row of rows) {
      const due = dueSeries(row, round, performance.now() > deadline);
      // Every other round runs backwards, so that no series always follows the same one.
      for (const one of round % 2 ? due.reverse() : due) await one.takeTurn();
      isActive ||= due.length > 0;
    }
  }
}

module.exports = { runRounds };
