// Checks a result against the expected one, within a workload's tolerance.
'use strict';

/** @import { Workload } from './workloads' */

/**
 * Returns a description of how `actual` differs from `expected`, or undefined if it is close enough.
 * @param {Pick<Workload, 'tolerance' | 'outlierShare'>} workload
 * @param {Float32Array} actual
 * @param {Float32Array} expected
 */
function findFault({ tolerance = 0, outlierShare = 0 }, actual, expected) {
  if (actual.length !== expected.length) return `${actual.length} numbers in place of ${expected.length}`;
  let outlierCount = 0;
  let first = -1;
  for (let i = 0; i < expected.length; i++) {
    if (Math.abs(actual[i] - expected[i]) <= tolerance) continue;
    if (outlierCount++ === 0) first = i;
  }
  if (outlierCount <= outlierShare * expected.length) return undefined;
  return `${outlierCount} of ${expected.length} numbers differ, first ${actual[first]} in place of ${expected[first]}`;
}

module.exports = { findFault };
