// Runs the API's tests in Chromium.
'use strict';

const { testInPage } = require('./in-page');
const { AS_THEY_ARE, IN_EACH_MODE } = require('./topics');

const IN_ONE_PAGE = { isIsolated: true, isDisguised: true, sharesPage: true };

for (const topic of IN_EACH_MODE) {
  for (const mode of ['webgl2', 'cpu']) testInPage(`api-js/${topic}`, { mode, ...IN_ONE_PAGE });
}
testInPage('api-js/textures', { mode: 'webgl2' });
for (const topic of AS_THEY_ARE) testInPage(`api-js/${topic}`, IN_ONE_PAGE);
