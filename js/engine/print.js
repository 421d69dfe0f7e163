// Prints the lines that a kernel has logged, for both engines and dev mode.
'use strict';

/** @param {string[]} lines */
function printLines(lines) {
  // eslint-disable-next-line no-console -- This is what the kernel asks for.
  for (const line of lines) console.log(line);
}

module.exports = { printLines };
