// Lists the rows of `bench/run --programs`: the examples of examples/programs/, each beside plain JavaScript.
'use strict';

/** @type {import('..').Workload[]} */
const PROGRAMS = [require('./fluid'), require('./ray-tracer'), require('./pagerank')];

module.exports = { PROGRAMS };
