// Summarises measurements as a median with a confidence interval, taken from order statistics so that it assumes no
// distribution. native/statistics.c does the same for the native tables.
'use strict';

/**
 * @typedef {object} Estimate
 * @property {number} count The number of rounds. With none, the other fields are NaN.
 * @property {number} median
 * @property {number} low
 * @property {number} high
 */

// A figure has settled if it has this many rounds, and its interval is within this share of it.
const FEWEST_ROUNDS = 3;
const SETTLED_SPREAD = 0.1;

/**
 * Returns how many values may be dropped from each end of a sorted sample, so that the rest still enclose the true
 * median with 90% confidence. The number that lie below the median is binomially distributed.
 * @param {number} count
 */
function trimmedCount(count) {
  let term = 0.5 ** count, tail = term;
  for (let trimmed = 0; ; trimmed++) {
    term *= (count - trimmed) / (trimmed + 1);
    tail += term;
    if (tail > 0.05) return trimmed;
  }
}

/**
 * @param {number[]} values
 * @returns {Estimate}
 */
function estimateMedian(values) {
  const count = values.length, sorted = Float64Array.from(values).sort(), trimmed = trimmedCount(count);
  if (count === 0) return { count, median: NaN, low: NaN, high: NaN };
  const median = (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2;
  return { count, median, low: sorted[trimmed], high: sorted[count - 1 - trimmed] };
}

/**
 * Divides the two times of each round, so that whatever slowed the whole round cancels.
 * @param {number[]} over
 * @param {number[]} under
 */
const estimateRatio = (over, under) => estimateMedian(over.slice(0, under.length).map((ms, i) => ms / under[i]));

/**
 * Returns the distance from the median to the farther end of the interval, as a share of the median.
 * @param {Estimate} estimate
 */
const spreadOf = ({ median, low, high }) => Math.max(high - median, median - low) / median;

/** @param {Estimate} estimate */
const isSettled = estimate => estimate.count >= FEWEST_ROUNDS && spreadOf(estimate) <= SETTLED_SPREAD;

/**
 * Returns the geometric mean of the medians, with the interval that it has if their errors are independent.
 * @param {Estimate[]} estimates
 * @returns {Estimate}
 */
function geometricMean(estimates) {
  const logSum = estimates.reduce((sum, { median }) => sum + Math.log(median), 0);
  const logSpread = Math.hypot(...estimates.map(estimate => Math.log1p(spreadOf(estimate))));
  const [low, median, high] = [-1, 0, 1].map(side => Math.exp((logSum + side * logSpread) / estimates.length));
  return { count: Math.max(...estimates.map(({ count }) => count)), median, low, high };
}

module.exports = { FEWEST_ROUNDS, estimateMedian, estimateRatio, geometricMean, isSettled, spreadOf };
