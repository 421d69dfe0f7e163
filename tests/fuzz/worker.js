// Checks the programs that its parent sends, in a process of its own since the engine may crash or hang.
'use strict';
require('../webgpu/dawn.js');
const { modeNamed } = require('../../js/settings/modes.js');
const { verdictOn } = require('./checks.js');

// No mode has float64 on CUDA, so here the CPU's two are let onto any device.
for (const mode of ['cpu', 'native']) modeNamed(mode).device = null;

process.on('message', async request => process.send(await verdictOn(request)));
