// Lets this process, and those that it starts, find the `webgpu` package and an adapter. That is Chromium's
// SwiftShader, unless VK_ICD_FILENAMES names another Vulkan driver.
'use strict';

const Module = require('node:module');
const path = require('node:path');

process.env.VK_ICD_FILENAMES ??= '/usr/lib/chromium/vk_swiftshader_icd.json';
process.env.NODE_PATH = path.join(__dirname, 'peer', 'node_modules');
Module._initPaths();
