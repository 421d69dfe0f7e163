// Launches headless Chromium, with WebGL 2 through SwiftShader.
'use strict';

const { execFileSync } = require('node:child_process');

// Only a page with these headers has SharedArrayBuffer, and a clock finer than 100 µs.
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** With the first, a page from localhost has WebGPU. Without the others, drawing on a canvas loses the device. */
const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

/** Each test that launches Chromium has this in its options. */
const skip = process.versions.node.localeCompare('20.19', 'en', { numeric: true }) < 0 &&
  'playwright-core and Vite need Node 20.19';

/** CHROMIUM names the program, if it is not the `chromium` on the PATH. */
function launch(moreFlags = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const { chromium } = require('playwright-core');
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader', ...moreFlags] });
}

module.exports = { ISOLATION, WEBGPU_FLAGS, launch, skip };
