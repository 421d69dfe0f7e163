// Checks a result against the reference's, which is computed in float64.
'use strict';

/** @import { Workload } from './workloads' */

/**
 * Says how `actual` falls short of the workload's standard, or gives undefined.
 * @param {Pick<Workload, 'tolerance' | 'strayShare'>} standard
 * @param {Float32Array} actual
 * @param {Float32Array} expected
 */
function findFault({ tolerance = 0, strayShare = 0 }, actual, expected) {
  if (actual.length !== expected.length) return `${actual.length} numbers in place of ${expected.length}`;
  let strayCount = 0;
  let first = -1;
  for (let i = 0; i < expected.length; i++) {
    if (Math.abs(actual[i] - expected[i]) <= tolerance) continue;
    if (strayCount++ === 0) first = i;
  }
  if (strayCount <= strayShare * expected.length) return undefined;
  return `${strayCount} of ${expected.length} numbers differ, first ${actual[first]} in place of ${expected[first]}`;
}

module.exports = { findFault };
