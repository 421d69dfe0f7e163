// Runs in Firefox the files of tests/ that use the CPU device.
'use strict';

const { testInFirefox } = require('./firefox');
const { AS_THEY_ARE, IN_EACH_MODE } = require('./topics');

const KERNELS = ['api-js/cases', 'api-js/branch-chains', 'api-js/bad-input', 'api-js/loops', 'codegen/math/math'];

for (const isIsolated of [false, true]) testInFirefox('browser/page/cpu', { isIsolated });
for (const topic of IN_EACH_MODE) testInFirefox(`api-js/${topic}`, { mode: 'cpu', isIsolated: true });
for (const topic of AS_THEY_ARE) testInFirefox(`api-js/${topic}`, { isIsolated: true });
for (const topic of KERNELS) testInFirefox(topic, { isIsolated: true });
