// Lists the irregular workloads. Each is written as people first write it, in two or three spellings.
'use strict';

/** @import { Spelling, Workload } from '..' */

/** @type {Workload[]} */
const IRREGULAR = [
  ...require('./sparse'),
  ...require('./graphs'),
  ...require('./particles'),
  ...require('./geometry'),
  ...require('./text'),
  ...require('./rows'),
  ...require('./signals'),
];

/**
 * Returns the workload as one spelling has it, with that spelling's arguments.
 * @param {Workload} workload
 * @param {Spelling | undefined} spelling
 * @param {unknown[]} args The workload's own arguments.
 */
function spelled(workload, spelling, args) {
  const merged = { ...workload, ...spelling };
  if (!spelling?.toConstants) return { ...merged, args: spelling?.adapt?.(...args) ?? args };
  const constants = { ...merged.settings.constants, ...spelling.toConstants(...args) };
  return { ...merged, settings: { ...merged.settings, constants }, args: [] };
}

module.exports = { IRREGULAR, spelled };
