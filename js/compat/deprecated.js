// Accepts the old names of settings and methods that gpu.js has deprecated, with a warning.
'use strict';

/** @type {[old: string, current: string, convert: (value: unknown) => unknown][]} */
const OLD_SETTINGS = [
  ['floatOutput', 'precision', value => (value ? 'single' : 'unsigned')],
  ['outputToTexture', 'pipeline', Boolean],
  ['outputImmutable', 'immutable', Boolean],
  ['floatTextures', 'optimizeFloatMemory', Boolean],
];

/** @type {[old: string, advice: string, act: (kernel: Record<string, any>, value: unknown) => unknown][]} */
const OLD_METHODS = [
  ['setDimensions', 'Use "setOutput"', (kernel, output) => kernel.setOutput(output)],
  ['setOutputToTexture', 'Use "setPipeline"', (kernel, flag) => kernel.setPipeline(flag)],
  ['getCanvas', 'Use the property "canvas"', kernel => kernel.canvas],
  ['getWebGl', 'Use the property "context"', kernel => kernel.context],
  [
    'setHardcodeConstants',
    'Use "setDynamicOutput" and "setDynamicArguments"',
    (kernel, flag) => kernel.setDynamicOutput(flag).setDynamicArguments(flag),
  ],
  ['setWarnVarUsage', 'It does nothing', kernel => kernel],
  ['setFloatTextures', 'It does nothing', kernel => kernel],
];

/**
 * @param {string} kind
 * @param {string} name
 * @param {string} advice
 */
function warnDeprecated(kind, name, advice) {
  // eslint-disable-next-line no-console -- gpu.js programs listen for these there.
  console.warn(`You are using a deprecated ${kind} "${name}". ${advice}.`);
}

/**
 * Returns the settings themselves if they have no old name, and otherwise a copy with the current one in its place.
 * @param {Record<string, any>} settings
 */
function upgradeSettings(settings) {
  let upgraded = settings;
  for (const [old, current, convert] of OLD_SETTINGS) {
    if (settings[old] === undefined) continue;
    warnDeprecated('setting', old, `Use "${current}"`);
    upgraded = { ...upgraded, [old]: undefined, [current]: convert(settings[old]) };
  }
  return upgraded;
}

/** @param {object} prototype */
function defineDeprecatedMethods(prototype) {
  for (const [old, advice, act] of OLD_METHODS) {
    Object.defineProperty(prototype, old, {
      configurable: true,
      writable: true,
      value(/** @type {unknown} */ value) {
        warnDeprecated('method', old, advice);
        return act(this, value);
      },
    });
  }
}

module.exports = { defineDeprecatedMethods, upgradeSettings };
