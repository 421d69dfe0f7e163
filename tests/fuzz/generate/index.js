// Makes a random, valid program from a seed.
'use strict';
const { generateDoubles } = require('./doubles.js');
const { generateForm } = require('./form.js');
const { generateKernel } = require('./kernel.js');
const { generateMissing } = require('./missing.js');
const { generateOrdinary } = require('./ordinary.js');
const { generatePlan } = require('./plan.js');
const { Random } = require('./random.js');
const { generateWholes } = require('./wholes.js');
const { generateWorkload } = require('./workload.js');

const FAMILIES = {
  kernels: generateKernel,
  workloads: generateWorkload,
  plans: generatePlan,
  forms: generateForm,
  wholes: generateWholes,
  doubles: generateDoubles,
  missing: generateMissing,
  ordinary: generateOrdinary,
};

// Returns {family, tree, calls}, flags such as `dynamicOutput`, and the names of the counted productions in `draws`.
function generate(family, seed) {
  const random = new Random(seed);
  return { family, ...FAMILIES[family](random, seed), draws: [...random.drawn] };
}

module.exports = { FAMILIES, generate };
