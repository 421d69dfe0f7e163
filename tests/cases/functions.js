// Added functions, inner functions and closures.

// case: function-called-with-whole-and-fraction
// about: One function is called first with an index and then with a fraction.
// output: [9]
// args: [2.5]
// expect: [-5.25, 14.75, 34.75, 54.75, 74.75, 94.75, 114.75, 134.75, 154.75]
function kernel(f) {
  return twiceLess(this.thread.x, 1) * 10 + twiceLess(f, 0.25);
}

function twiceLess(p, q) {
  return 2 * p - q;
}

// case: inner-function-with-locals
// about: A function declared inside the kernel may have local variables and a loop of its own.
// output: [9]
// expect: [0, 1, 3, 6, 10, 15, 21, 28, 36]
function kernel() {
  function triangle(n) {
    let left = n;
    let s = 0;
    while (left > 0) {
      s += left;
      left--;
    }
    return s;
  }
  return triangle(this.thread.x);
}

// case: boolean-argument-and-constant
// about: Booleans pass from arguments and constants into a called function.
// output: [6]
// args: [true, false]
// constants: {"mirror": true}
// expect: [-900, -901, -902, -903, -904, -905]
function kernel(on, off) {
  return flip(on, this.thread.x) + flip(off, 100) + flip(this.constants.mirror, 1000);
}

function flip(yes, v) {
  if (yes) return -v;
  return v;
}

// case: functions-call-each-other
// about: Added functions call each other, whatever their order.
// output: [4]
// expect: [10, 32, 54, 76]
function kernel() {
  return outer(this.thread.x);
}

function outer(v) {
  return inner(v) + inner(v + 0.5) * 10;
}

function inner(v) {
  return v * 2;
}

// case: function-sees-this
// about: An added function may use this.thread, this.output and this.constants.
// output: [3, 2]
// constants: {"gain": 0.5}
// expect: [[0, 0.5, 1], [1.5, 2, 2.5]]
function kernel() {
  return flatIndex();
}

function flatIndex() {
  return (this.thread.y * this.output.x + this.thread.x) * this.constants.gain;
}

// case: function-called-on-this
// about: An added function can be called as a member of this.
// output: [3]
// expect: [0, 3, 6]
function kernel() {
  return this.triple(this.thread.x);
}

function triple(v) {
  return v * 3;
}

// case: variable-named-after-function
// about: A variable may take the name of the added function that gives its value.
// departs: a callee that is not a local function is the added function of that name
// output: [3]
// expect: [0.5, 1.5, 2.5]
function kernel() {
  const noise = noise(this.thread.x);
  return noise;
}

function noise(v) {
  return v + 0.5;
}

// case: inner-function-hides-added
// about: A function declared in the kernel comes before an added one.
// output: [2]
// expect: [10, 11]
function kernel() {
  return pick() + this.thread.x;
  function pick() {
    return 10;
  }
}

function pick() {
  return 20;
}

// case: unused-function-is-not-checked
// about: An added function that nothing calls may contain anything.
// output: [2]
// expect: [0, 1]
function kernel() {
  return this.thread.x;
}

function unused() {
  return missing('text');
}

// case: parameters-are-copies
// about: Assigning to a number parameter does not change the caller's variable.
// output: [3]
// expect: [0, 51, 102]
function kernel() {
  const v = this.thread.x;
  return halve(v) * 100 + v;
}

function halve(v) {
  v /= 2;
  return v;
}

// case: return-from-loop-in-function
// about: A return inside a function's loop ends only that call.
// output: [17]
// expect: [862, 1245, 902, 2047, 942, 2843, 862, 1251, 1022, 4453, 1062, 5243, 862, 1257, 1142, 6859, 1182]
function kernel() {
  let sum = 0;
  for (let i = 2; i < 5; i++) sum = sum * 20 + smallestFactor(this.thread.x + i);
  return sum;
}

function smallestFactor(n) {
  for (let d = 2; d * d <= n; d++) {
    if (n % d === 0) return d;
  }
  return n;
}

// case: function-in-loop-test
// about: A function that returns a boolean may be a loop's test.
// output: [9]
// expect: [4, 4, 4, 4, 4, 8, 8, 8, 8]
function kernel() {
  let n = this.thread.x;
  while (!isMultiple(n, 4)) n++;
  return n;
}

function isMultiple(n, of) {
  if (n === 0) return false;
  return n % of === 0;
}

// case: default-parameters
// about: A default applies to a missing or undefined argument, and may use earlier parameters.
// output: [3]
// expect: [[20, 30, 0.5, 0], [22, 33, 2.5, 0], [24, 36, 4.5, 0]]
function kernel() {
  return [
    scale(this.thread.x),
    scale(this.thread.x, 3),
    scale(this.thread.x, undefined, 0.5),
    scale(this.thread.x, 0, 0),
  ];
}

function scale(v, by = 2, plus = by * 10) {
  return v * by + plus;
}

// case: missing-and-extra-arguments
// about: A missing argument is undefined, and an extra one is evaluated and dropped.
// output: [2]
// expect: [["NaN", 3, 1], ["NaN", 3, 2]]
function kernel() {
  let n = this.thread.x;
  return [add(1), add(1, 2, n++), n];
}

function add(p, q) {
  return p + q;
}

// case: destructured-parameters
// about: Parameters may be patterns, with defaults.
// output: [3]
// expect: [6.5, 9.5, 12.5]
function kernel() {
  return weigh([this.thread.x, 2], { gain: 3 });
}

function weigh([p, q], { gain, bias = 0.5 }) {
  return (p + q) * gain + bias;
}

// case: inner-arrows-and-expressions
// about: Arrows and function expressions can be held in constants and called.
// output: [4]
// expect: [1, 0, 1, 4]
function kernel() {
  const square = (v) => v * v;
  const less = function (v) {
    return v - 1;
  };
  const here = () => this.thread.x;
  return square(less(here()));
}

// case: called-at-once
// about: A function may be called where it is written.
// output: [3]
// expect: [0.5, 2.5, 4.5]
function kernel() {
  return (
    ((v) => v * 2)(this.thread.x) +
    (function () {
      return 0.5;
    })()
  );
}

// case: closure-reads-current-value
// about: An inner function sees the kernel's arguments, and a variable's value at the time of the call.
// output: [3]
// args: [[1, 2, 3]]
// expect: [[2, 10.5], [4, 21], [6, 31.5]]
function kernel(a) {
  let gain = 2;
  const x = this.thread.x;
  function read() {
    return a[x] * gain;
  }
  const before = read();
  gain = 10.5;
  return [before, read()];
}

// case: closure-writes-variable
// about: An inner function changes an enclosing variable, only in the cells that call it.
// output: [9]
// expect: [0, 0, 1, 1, 1, 1, 6, 6, 13]
function kernel() {
  let total = 0;
  const add = (v) => {
    if (v === 3) return;
    total += v;
  };
  for (let i = 0; i < this.thread.x; i++) {
    if (i % 2 === 1) add(i);
  }
  return total;
}

// case: closure-as-generator
// about: Calls that change shared state happen left to right.
// output: [5]
// expect: [[0, 5, 57305], [-50, 21, 20421], [0, 74, 49074], [50, 90, 12190], [0, 43, 40843]]
function kernel() {
  let state = this.thread.x + 1;
  function next() {
    state = (state * 75 + 74) % 65537;
    return state % 100;
  }
  return [next() - next(), next(), state];
}

// case: closure-two-levels
// about: An inner function sees the variables of every enclosing function.
// output: [3]
// expect: [63, 263, 463]
function kernel() {
  const base = this.thread.x * 100;
  function outer(p) {
    function inner(q) {
      return base + p * 10 + q;
    }
    return inner(1) + inner(2);
  }
  return outer(3);
}

// case: closure-scope-is-lexical
// about: An inner function sees the variable where it was written, not the one where it is called.
// output: [2]
// expect: [150, 250]
function kernel() {
  const v = this.thread.x + 1;
  const read = () => v;
  {
    const v = 50;
    return read() * 100 + v;
  }
}

// case: closure-writes-array
// about: An inner function changes an enclosing array.
// output: [4]
// expect: [[1, 5, 3, 2], [2, 5, 3, 1], [3, 5, 1, 2], [4, 5, 3, 2]]
function kernel() {
  const list = [1, 2, 3, 4, 5];
  const swap = (i, j) => {
    [list[i], list[j]] = [list[j], list[i]];
  };
  swap(0, this.thread.x);
  swap(4, 1);
  return [list[0], list[1], list[2], list[4]];
}

// case: function-as-argument
// about: A function can be passed to another.
// output: [3]
// expect: [4, 7, 10]
function kernel() {
  const x = this.thread.x;
  const twice = (f, v) => f(f(v));
  return twice((v) => v * 2 + x, 1);
}

// case: doubling-calls
// about: Functions that each call the next one twice compile.
// output: [3]
// expect: [128, 129, 130]
function kernel() {
  const f1 = (v) => v + 1;
  const f2 = (v) => f1(f1(v));
  const f3 = (v) => f2(f2(v));
  const f4 = (v) => f3(f3(v));
  const f5 = (v) => f4(f4(v));
  const f6 = (v) => f5(f5(v));
  const f7 = (v) => f6(f6(v));
  return f7(f7(this.thread.x));
}
