// Implements Adam, the optimiser that the examples of gradients share. It moves each number against the running mean of
// its gradient, by a step that does not depend on the gradient's scale.
'use strict';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.99;

/** Lists the typed arrays in a value, which may be one itself, or a record or a list of further values. */
function arraysIn(value) {
  return ArrayBuffer.isView(value) ? [value] : Object.values(value).flatMap(arraysIn);
}

/**
 * Returns a function that takes one step, and changes the parameters in place. It is given a gradient in their shape,
 * and a rate, which is about as far as any number moves.
 */
function makeAdam(parameters) {
  const states = arraysIn(parameters).map(values =>
    ({ values, means: new Float64Array(values.length), squares: new Float64Array(values.length) }));
  let steps = 0;
  return (gradient, rate) => {
    steps++;
    // Both means start at 0, and so are too small at first.
    const stride = rate * Math.sqrt(1 - SQUARE_DECAY ** steps) / (1 - MEAN_DECAY ** steps);
    arraysIn(gradient).forEach((slopes, index) => {
      const { values, means, squares } = states[index];
      for (let i = 0; i < values.length; i++) {
        means[i] += (1 - MEAN_DECAY) * (slopes[i] - means[i]);
        squares[i] += (1 - SQUARE_DECAY) * (slopes[i] ** 2 - squares[i]);
        values[i] -= stride * means[i] / (Math.sqrt(squares[i]) + 1e-12);
      }
    });
  };
}

module.exports = { makeAdam };
