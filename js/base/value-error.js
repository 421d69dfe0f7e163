// Defines the error that reports which part of an argument or a constant a kernel cannot take.
'use strict';

/**
 * Reports a value that a kernel cannot take. The code that finds the fault describes it, and each caller adds its part
 * of the path as the error propagates. So a valid value pays nothing for the message.
 */
class ValueError extends Error {
  /** The path from the argument or the constant to the bad value, such as `[2].radius`. */
  path = '';

  /**
   * Puts a step in front of the path of a ValueError, and leaves any other error as it is.
   * @param {unknown} error
   * @param {string} step
   */
  static within(error, step) {
    if (error instanceof ValueError) error.path = step + error.path;
    return error;
  }

  /**
   * Turns a ValueError into the error that the user sees, and leaves any other as it is.
   * @param {unknown} error
   * @param {string} role "argument" or "constant".
   * @param {string} name
   */
  static named(error, role, name) {
    if (!(error instanceof ValueError)) return error;
    return new TypeError(`${role} '${name}${error.path}' ${error.message}`);
  }
}

module.exports = { ValueError };
