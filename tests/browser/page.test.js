// Runs the tests in page/, which cover what only a browser has.
'use strict';

const { testInPage } = require('./in-page');

for (const mode of ['webgl2', 'cpu']) testInPage('browser/page/pictures', { mode });
for (const topic of ['canvas', 'contexts', 'loading', 'sharing']) testInPage(`browser/page/${topic}`);
testInPage('browser/page/gl-errors', { hasGlErrors: true });
testInPage('browser/page/lifetimes', { flags: ['--js-flags=--expose-gc'] });
testInPage('browser/page/without-webgl', {
  flags: ['--disable-3d-apis', '--disable-software-rasterizer', '--disable-gpu'],
});
