// Runs the tests in page/, which cover what only a browser has.
'use strict';

const { testInPage } = require('./in-page');

const ON_A_GPU = { mode: 'gpu', isDisguised: true };

for (const mode of ['webgl2', 'cpu']) testInPage('browser/page/pictures', { mode });
for (const topic of ['canvas', 'contexts', 'sharing']) testInPage(`browser/page/${topic}`, ON_A_GPU);
testInPage('browser/page/choice');
for (const isIsolated of [false, true]) testInPage('browser/page/cpu', { isIsolated });
testInPage('browser/page/loading');
testInPage('browser/page/gl-errors', { ...ON_A_GPU, hasGlErrors: true });
testInPage('browser/page/lifetimes', { ...ON_A_GPU, flags: ['--js-flags=--expose-gc'] });
testInPage('browser/page/without-webgl', {
  flags: ['--disable-3d-apis', '--disable-software-rasterizer', '--disable-gpu'],
});
