// Packs the npm tarball and installs it in a scratch project.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const { buildFolder, emptyFolder, projectWith, root, run } = require('./support');

const manifest = require('../../package.json');

const npmVariables = { npm_config_cache: emptyFolder('cache'), npm_config_update_notifier: 'false' };

/** Packs a copy, with the last step of scripts/prepare in place of the whole, as other tests are using the build. */
function pack({ withAddon }) {
  const copy = emptyFolder('copy');
  for (const name of manifest.files.filter(each => each !== 'prebuilds')) {
    fs.cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  }
  fs.writeFileSync(path.join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  if (withAddon) run(copy, ['cmake', '--install', buildFolder, '--component', 'addon', '--strip', '--prefix', copy]);
  return path.join(copy, run(copy, ['npm', 'pack', '--silent'], npmVariables).trim());
}

const install = (name, source) => projectWith(name, source, ['--offline', '--ignore-scripts'], npmVariables);

module.exports = { install, pack };
