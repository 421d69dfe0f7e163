// Tests the playground, as its user sees it. The topics are in playground/, and share one server and one browser.
'use strict';

const { after, before, describe } = require('node:test');

const { skip } = require('./chromium');
const { start, stop } = require('./playground/visit');

describe('the playground', { skip }, () => {
  before(start);
  after(stop);
  for (const topic of ['drawing', 'devices', 'source', 'scripts', 'edits', 'layout']) require(`./playground/${topic}`);
});
