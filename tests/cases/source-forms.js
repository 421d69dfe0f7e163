// The ways a function can be written, by people and by tools.

// case: minified-loop
// about: Minified code with declarations in the loop head, commas and && as a statement runs unchanged.
// output: [21]
// args: [30]
// expect: [0, 1, 7, 2, 5, 8, -16, 3, -19, 6, -14, 9, 9, -17, -17, 4, -12, -20, -20, 7, -7]
function kernel(t){for(var r=this.thread.x+1,e=0,o=!1;1!=r&&e<t;)r=r%2==1?3*r+1:r/2,r>40&&(o=!0),e++;return o?-e:e}

// case: transpiled-this-and-defaults
// about: Transpiled code with a strict directive, a saved this and a void 0 default runs unchanged.
// output: [7]
// args: [[3, 6, 5, 0, 0, 5, 6], 3]
// expect: [9, 18, 15, 0, 0, 15, 18]
function kernel(a, k) {
  "use strict";
  var _this = this;
  if (k === void 0) { k = 2; }
  var _a = _this.thread, x = _a.x;
  return a[x] * k;
}

// case: comments-and-no-semicolons
// about: Comments in the parameter list and body and missing semicolons do not change the meaning.
// output: [6]
// args: [[3, 6, 5, 0, 0, 5], 2]
// expect: [8, 14, 12, 2, 2, 12]
function kernel(a /* values, (flat) */, // then the gain {
  gain) {
  let s = a[this.thread.x] // return 0 }
  let t = 1
  s
  ++t
  /* s = 0; */
  return s * gain +
    t
}

// case: dollar-and-underscore-names
// about: Names made of dollars and underscores stay distinct.
// output: [6]
// args: [2]
// expect: [77532, 77533, 77534, 77535, 77536, 77537]
function kernel($) {
  const _ = 3;
  const __n = 5;
  const a$ = 7;
  const a_ = 11;
  return $ + _ * 10 + __n * 100 + a$ * a_ * 1000 + this.thread.x;
}

// case: unicode-names
// about: Names with non-ASCII letters are accepted and stay distinct.
// output: [6]
// expect: [10, 10.5, 11, 11.5, 12, 12.5]
function kernel() {
  const größe = this.thread.x;
  const grüße = 10;
  const π = 0.5;
  return größe * π + grüße;
}

// case: shader-keywords-as-names
// about: Variables and functions may use names that shading languages reserve.
// output: [7]
// args: [2]
// expect: [204, 207, 210, 213, 216, 219, 222]
function kernel(uniform) {
  const float = this.thread.x;
  const vec2 = 3;
  const gl_FragColor = 4;
  return mix(float, vec2) + main(uniform) + gl_FragColor;
}

function mix(input, output) {
  return input * output;
}

function main(half) {
  return half * 100;
}

// case: arrow-function-kernel
// about: An arrow function that does not use this works as a kernel.
// output: [3]
// args: [[4, 6, 9], 0.5]
// expect: [6.5, 6.5, 6.5]
(a, k) => (a[0] + a[2]) * k

// case: anonymous-function
// about: A kernel needs no name.
// output: [2]
// expect: [1, 2]
function () {
  return this.thread.x + 1;
}

// case: method-shorthand
// about: A method works as a kernel and as an added function.
// output: [3]
// args: [2]
// expect: [0, 2, 4]
run(gain) {
  return scale(this.thread.x, gain);
}

scale(v, by) {
  return v * by;
}

// case: arrow-with-one-parameter
// about: An arrow needs no parentheses, and its this is the kernel's.
// output: [2]
// args: [[4, 5]]
// expect: [4, 5]
a => {
  return a[this.thread.x];
}

// case: added-under-a-name
// about: An arrow or a function is added under the name that the caller gives.
// output: [3]
// expect: [11, 11.5, 12]
function kernel() {
  return half(this.thread.x) + renamed(10);
}

// name: "half"
(v) => v / 2

// name: "renamed"
function original(v) {
  return v + 1;
}

// case: number-literals
// about: Numbers may be written in any base, with exponents, separators and bare points.
// output: [1]
// expect: [[275, 1015.25, 5.5, 1000000]]
function kernel() {
  return [0xFF + 0b101 + 0o17, 1e3 + 25E-2 + 1.5e+1, .5 + 5., 1_000_000];
}

// case: empty-statements
// about: Empty statements, empty blocks and debugger do nothing.
// output: [3]
// expect: [0, 1, 2]
function kernel() {
  debugger;;
  let i = 0;
  for (; i < this.thread.x; i++);
  if (i) {} else ;
  return i;
}

// case: keywords-as-field-names
// about: Reserved words may name fields, and contextual keywords may name variables.
// output: [2]
// expect: [10, 11]
function kernel() {
  const of = this.thread.x,
    async = 2,
    get = { default: 3, new: 4 };
  return of + async * get.default + get.new;
}

// case: minified-statements
// about: Conditionals and comma lists serve as statements, and !0 as true.
// output: [5]
// expect: [1, 3, 3, 12, 12]
function kernel(){var t=this.thread.x,n=0,r=!0;return t>2?(n=1,r=!1):t&&(n=2),r||(n+=10),t<1/0&&n++,n}

// case: call-through-module-object
// about: A bundler's call of an imported function is a call of the added function.
// departs: gpu.js reads (0, module.f)(x) as f(x)
// output: [3]
// expect: [0, 3, 6]
function kernel() {
  return (0, _helpers.triple)(this.thread.x);
}

function triple(v) {
  return v * 3;
}

// case: outer-saved-this
// about: An arrow turned into a function reads the thread through a _this that was saved outside it.
// departs: gpu.js reads _this as this
// output: [3]
// expect: [1, 2, 3]
function kernel() {
  return _this.thread.x + 1;
}

// case: defaults-through-arguments
// about: Babel reads default parameters from arguments.
// output: [2]
// expect: [[0, 0], [2, 5]]
function kernel() {
  return [scale(this.thread.x), scale(this.thread.x, 5)];
}

function scale(v) {
  var by = arguments.length > 1 && arguments[1] !== undefined ? arguments[1] : 2;
  return v * by;
}

// case: for-of-as-index-loop
// about: TypeScript turns for...of into a loop over a copy of the array's name.
// output: [2]
// args: [[1, 2, 3]]
// expect: [6, 7]
function kernel(a) {
  var sum = this.thread.x;
  for (var _i = 0, a_1 = a; _i < a_1.length; _i++) {
    var v = a_1[_i];
    sum += v;
  }
  return sum;
}

// case: coverage-counters
// about: The counters that Istanbul inserts are ignored.
// departs: the counters belong to a coverage tool that is not here
// output: [3]
// expect: [5, 1, 2]
function kernel() {
  cov_1x2y3z().f[0]++;
  const x = (cov_1x2y3z().s[0]++, this.thread.x);
  cov_1x2y3z().s[1]++;
  return x > 0 ? (cov_1x2y3z().b[0][0]++, x) : (cov_1x2y3z().b[0][1]++, 5);
}
