// Rewords Weft's messages for the playground. They advise settings and calls of the API, which this page does not have.

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/A kernel cannot see the variables around it;.*/, 'Declare it in the kernel or above it'],
  [/declare it inside the kernel, or add it with.*/, 'declare it in the kernel or above it'],
  [/^The kernel has no constant `(.*?)`.*/, 'Declare `const $1` above the kernel, and write `$1` alone'],
  [/it has `thread`, `output`, .*/, 'it has `thread`, `output` and `color`'],
  [/^`this.scatter` needs.*/, 'The playground has no `this.scatter`; set each pixel with `this.color`'],
  [/ To cap it, or to raise the limit, .*allow more$/, ' The CPU allows more trips'],
  [/ To cap it, or to raise the limit, .*/, ''],
  [/pass values as arguments or constants, .*/, 'declare helpers and constants above the kernel instead'],
  [/lacks; set the precision to .*/, 'lacks; choose the CPU'],
  [/, or set the precision to single.*/, ''],
  [/; (?:pass (?:large|tables of) data|wait for the value outside) .*/, ''],
];

/**
 * Returns the first line of a message, with advice that can be followed here.
 * @param {string} message
 * @param {string[]} offered The names that a kernel's parameters may have.
 */
export function reword(message, offered) {
  const [cause] = message.replace(/^Weft: /, '').split('\n');
  const [unknown, name = ''] = cause.match(/^Identifier is not defined: `?([\w$]+)`?/) ?? [];
  if (offered.includes(name)) return `${unknown}. Make it a parameter of the kernel, and pass it on to any helper`;
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), cause);
}
