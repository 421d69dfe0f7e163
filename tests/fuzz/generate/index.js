// Makes a random, valid program from a seed.
'use strict';
const { generateForm } = require('./form.js');
const { generateKernel } = require('./kernel.js');
const { generatePlan } = require('./plan.js');
const { Random } = require('./random.js');
const { generateWorkload } = require('./workload.js');

const FAMILIES = { kernels: generateKernel, workloads: generateWorkload, plans: generatePlan, forms: generateForm };

// Gives {family, tree, calls}, and flags such as `dynamicOutput`.
const generate = (family, seed) => ({ family, ...FAMILIES[family](new Random(seed), seed) });

module.exports = { FAMILIES, generate };
