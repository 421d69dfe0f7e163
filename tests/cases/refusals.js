// Kernels that Weft refuses, each with the words and the position of its error.

// case: recursion
// about: A function may not call itself.
// output: [1]
// error: ["recurs", "factorial"]
// at: [3, 14]
function kernel() {
  return factorial(this.thread.x);
}

function factorial(n) {
  if (n < 2) return 1;
  return n * factorial(n - 1);
}

// case: mutual-recursion
// about: Two functions may not call each other.
// output: [1]
// error: ["recurs"]
// at: [6, 26]
function kernel() {
  function even(n) {
    return n === 0 ? 1 : odd(n - 1);
  }
  function odd(n) {
    return n === 0 ? 0 : even(n - 1);
  }
  return even(this.thread.x);
}

// case: string
// about: There are no strings.
// output: [1]
// error: ["string"]
// at: [2, 17]
function kernel() {
  const label = 'cell';
  return label.length;
}

// case: template-string
// about: There are no template strings.
// output: [1]
// error: ["string"]
// at: [2, 10]
function kernel() {
  return `${this.thread.x}`.length;
}

// case: try
// about: There are no exceptions to catch.
// output: [1]
// error: ["try"]
// at: [2, 3]
function kernel() {
  try {
    return 1;
  } catch (error) {
    return 0;
  }
}

// case: throw
// about: There are no exceptions to throw.
// output: [1]
// error: ["throw"]
// at: [2, 26]
function kernel() {
  if (this.thread.x > 0) throw 1;
  return 0;
}

// case: for-in
// about: for...in yields strings.
// output: [1]
// args: [[1, 2]]
// error: ["for...in"]
function kernel(a) {
  let sum = 0;
  for (const key in a) sum += a[key];
  return sum;
}

// case: unknown-function
// about: A function must be added before it is called, a GLSL built-in too.
// output: [1]
// error: ["clamp"]
// at: [2, 14]
function kernel() {
  return 1 + clamp(this.thread.x, 0, 1);
}

// case: unknown-math-function
// about: Math has only JavaScript's functions.
// output: [1]
// error: ["sine"]
// at: [2, 15]
function kernel() {
  return Math.sine(this.thread.x);
}

// case: console-table
// about: A kernel can log, but has no other use of the console.
// output: [1]
// error: ["console.table"]
// at: [2, 11]
function kernel() {
  console.table(this.thread.x);
  return 0;
}

// case: outer-variable
// about: An outer variable is named, with a pointer to constants.
// output: [1]
// error: ["size", "constants"]
// at: [2, 26]
function kernel() {
  return this.thread.x / size;
}

// case: outer-variable-in-function
// about: The position of a fault in an added function is in that function's text.
// output: [1]
// error: ["gravity", "constants"]
// at: [3, 16]
function kernel() {
  return fall(this.thread.x);
}

function fall(time) {
  const squared = time * time;
  return 0.5 * gravity * squared;
}

// case: bare-constant
// about: A constant is not in scope by its bare name.
// output: [1]
// constants: {"gain": 2}
// error: ["gain", "constants"]
// at: [2, 26]
function kernel() {
  return this.thread.x * gain;
}

// case: assignment-to-undeclared
// about: Assigning does not declare a variable.
// output: [1]
// error: ["total"]
// at: [2, 3]
function kernel() {
  total = this.thread.x;
  return total;
}

// case: misspelt-constant
// about: A constant that was not set is named.
// output: [1]
// constants: {"width": 4}
// error: ["widht"]
// at: [2, 41]
function kernel() {
  return this.thread.x / this.constants.widht;
}

// case: misspelt-field
// about: A field that a record lacks is named.
// output: [1]
// error: ["raduis"]
// at: [3, 15]
function kernel() {
  const ball = { radius: 2 };
  return ball.raduis;
}

// case: write-to-constant
// about: Array constants are read-only.
// output: [1]
// constants: {"table": [1, 2]}
// error: ["read-only"]
// at: [3, 3]
function kernel() {
  const { table } = this.constants;
  table[0] += 1;
  return table[0];
}

// case: assignment-to-const
// about: A const cannot be assigned.
// output: [1]
// error: ["limit", "const"]
// at: [3, 3]
function kernel() {
  const limit = 1;
  limit = 2;
  return limit;
}

// case: use-before-declaration
// about: A let cannot be read before its declaration.
// output: [1]
// error: ["later"]
// at: [2, 17]
function kernel() {
  const early = later + 1;
  let later = 2;
  return early;
}

// case: declared-twice
// about: A name cannot be declared twice in one block.
// output: [1]
// error: ["twice"]
// at: [3, 7]
function kernel() {
  let twice = 1;
  let twice = 2;
  return twice;
}

// case: no-return
// about: A kernel must return something.
// output: [1]
// error: ["return"]
// at: [1, 1]
function kernel() {
  const unused = this.thread.x;
}

// case: result-too-long
// about: A result has at most 128 elements.
// output: [1]
// error: ["128"]
function kernel() {
  return new Float32Array(129).fill(this.thread.x);
}

// case: results-of-two-shapes
// about: All of a kernel's returns have one shape.
// output: [2]
// error: ["return"]
function kernel() {
  if (this.thread.x > 0) return [1, 2];
  return 3;
}

// case: array-size-not-fixed
// about: A local array's size must be the same in every cell.
// output: [2]
// error: ["size"]
function kernel() {
  const list = new Float32Array(this.thread.x + 1);
  return list[0];
}

// case: local-array-too-large
// about: Local memory is limited.
// output: [1]
// error: ["65536"]
function kernel() {
  const list = new Float32Array(100000000);
  list[this.thread.x] = 1;
  return list[this.thread.y];
}

// case: missing-operand
// about: A syntax error points at the token that does not fit.
// output: [1]
// error: [";"]
// at: [2, 26]
function kernel() {
  return this.thread.x + ;
}

// case: column-counts-characters
// about: A column counts characters, not bytes.
// output: [1]
// error: ["missing"]
// at: [3, 18]
function kernel() {
  const größe = 2;
  return größe * missing;
}

// case: used-before-declaration
// about: JavaScript throws when a `let` is read before it is declared.
// output: [1]
// error: ["total", "before its declaration"]
// at: [2, 15]
function kernel() {
  let total = total + 1;
  return total;
}
