// Regression cases for the faults that the fuzzers in tests/fuzz found.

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

// case: skipped-row-of-a-tile-reads-nothing
// about: A tile's rows share a branch that proves an index valid, so a row that skips it must not use its index.
// output: [128, 64]
// args: [{"type": "Int32Array", "size": [64], "random": [0, 2000000000, 1000000000]}, {"type": "Float32Array", "size": [40, 4], "random": [0, 9]}, {"type": "Float32Array", "size": [128, 40], "random": [0, 9]}]
function kernel(chosen, a, b) {
  const row = chosen[this.thread.y];
  let sum = 0;
  if (row >= 0 && row < 4) for (let i = 0; i < 40; i++) sum += a[row][i] * b[i][this.thread.x];
  return sum;
}

// case: narrow-grid-with-rows-in-a-tile
// about: A skipped branch's index also goes unused on a grid narrower than a vector, where all lanes are masked.
// output: [3, 131]
// args: [{"type": "Float32Array", "size": [40, 130], "random": [0, 9]}, {"type": "Float32Array", "size": [3, 40], "random": [0, 9]}]
function kernel(a, b) {
  let sum = 0;
  if (this.thread.y > 0 && this.thread.x !== 1) {
    for (let i = 0; i < 40; i++) sum += a[this.thread.y - 1][i] * b[i][this.thread.x];
  }
  return sum;
}

// case: lanes-leave-with-their-own-values
// about: A cell that leaves a loop early keeps the value it had, while its neighbours go on.
// output: [8]
// expect: [0, 1, 2, 9, 11, 13, 27, 30]
function kernel() {
  let v = 0, i = this.thread.x;
  do {
    v |= 0;
    v += i;
    i += 3;
  } while (this.thread.x * 2 >= i);
  return v;
}

// case: table-that-only-the-border-reads
// about: The interior has no use for the first table, and the border must still find each of the two.
// output: [50, 4]
function kernel() {
  const limit = [-2, -3, 0, -1419992308, -2, -2][this.thread.x & 3];
  if (this.thread.y % 2 < 1) return [-0.75, -1.5, 3, 4, 1, 1, 1.5, 6, 2][this.thread.x & 7];
  return limit < this.thread.x ? 1 : 0;
}

// case: local-array-that-only-the-border-fills
// about: The border's arrays keep their own places and types when the interior drops one and narrows another.
// output: [40, 3]
// args: [{"type": "Float32Array", "size": [40], "random": [1, 9, 0.25]}]
function kernel(a) {
  const list = this.thread.x < 1 ? new Array(19).fill(this.thread.y) : new Array(19).fill(a[this.thread.x]);
  return list[4];
}

// case: null-inside-a-constant
// about: A field or an item that is null is never read from behind a test, so it needs no shape.
// output: [1]
// constants: {"scene": {"light": null, "fog": {"colour": null}}, "items": [{"size": 2}, null]}
// expect: [[3, 4, 5, 6]]
function kernel() {
  const { scene, items } = this.constants;
  const red = scene.fog && scene.fog?.colour && scene.fog?.colour[0];
  return [scene.light ? scene.light.power : 3, red ?? 4, items[1] === null ? 5 : items[1].size, items[0].size * 3];
}

// case: optional-chain-that-never-meets-an-object
// about: Every cell finds the value missing, though which one it looks at is not known beforehand.
// output: [2]
// constants: {"items": [{"size": null}, {"size": null}]}
// expect: [7, 7]
function kernel() {
  const local = { hit: null };
  return (this.constants.items[this.thread.x].size?.width ?? 3) + (local.hit?.[0] ?? 4);
}
