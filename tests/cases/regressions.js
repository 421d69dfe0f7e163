// Faults that the fuzzers in tests/fuzz found.

// case: unread-copy-in-two-loops
// about: The copy is written in both loops and read after neither, so the first passes no value on.
// output: [3]
// expect: [0, 1, 2]
// mayWarn: ["vector"]
function kernel() {
  let v = [0, 0];
  for (let i = 0; i < this.thread.x; i++) v[0] += 1;
  for (let i = 0; i < this.thread.x; i++) {
    var copy = v;
  }
  return v[0];
}
