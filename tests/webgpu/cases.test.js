// Runs the kernel cases on WebGPU. Those that are for double precision alone are left out.
'use strict';

require('./support');

const { readCases } = require('../api-js/cases/read.js');
const { testCases } = require('../api-js/cases/suite.js');

testCases(readCases(), 'webgpu', 'single');
