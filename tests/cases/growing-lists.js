// Local lists that change length.

// case: walk-a-tree
// about: A stack holds the nodes that are still to be visited.
// output: [9]
// args: [[1, 3, 5, 7, -1, -1, -1, -1, -1], [2, 4, 6, 8, -1, -1, -1, -1, -1]]
function kernel(left, right) {
  const stack = [this.thread.x];
  let hash = 0;
  while (stack.length > 0) {
    const node = stack.pop();
    hash = (hash * 7 + node) % 1009;
    if (left[node] >= 0) stack.push(left[node], right[node]);
  }
  return hash;
}

// case: stack-of-pairs
// about: The elements may be vectors.
// output: [9]
// args: [[1, 3, 5, 7, -1, -1, -1, -1, -1], [2, 4, 6, 8, -1, -1, -1, -1, -1]]
function kernel(left, right) {
  const stack = [];
  stack.push([this.thread.x, 0]);
  let deepest = 0;
  while (stack.length) {
    const [node, depth] = stack.pop();
    deepest = Math.max(deepest, depth);
    if (left[node] >= 0) stack.push([left[node], depth + 1], [right[node], depth + 1]);
  }
  return deepest;
}

// case: queue
// about: `shift` takes the first element, and a loop over a list sees what is added to it.
// output: [9]
// args: [[1, 3, 5, 7, -1, -1, -1, -1, -1], [2, 4, 6, 8, -1, -1, -1, -1, -1]]
function kernel(left, right) {
  const queue = [this.thread.x];
  const all = [this.thread.x];
  let hash = 0;
  for (let node = queue.shift(); node !== undefined; node = queue.shift()) {
    hash = (hash * 7 + node) % 1009;
    if (left[node] >= 0) queue.push(left[node], right[node]);
  }
  for (const node of all) if (left[node] >= 0) all.push(left[node], right[node]);
  return [hash, all.length, all.at(-1)];
}

// case: records-read-before-they-are-pushed
// about: What a list will hold shows only later in the loop.
// output: [11]
// args: [{"type": "Float32Array", "size": [12, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const peaks = [];
  for (let i = 0; i < 12; i++) {
    const value = m[this.thread.x][i];
    while (peaks.length > 0 && peaks[peaks.length - 1].value <= value) peaks.pop();
    peaks.push({ value, place: [i, -i] });
  }
  return [peaks.length, peaks[0].value, peaks[0].place[1], peaks[20]?.value ?? -1];
}

// case: records-are-references
// about: A write reaches a record in the list, and one through the list reaches the record.
// output: [5]
function kernel() {
  const list = [];
  const shared = { n: 1 };
  for (let i = 0; i <= this.thread.x; i++) list.push(i % 2 ? { n: 10 * i } : shared);
  shared.n += 100;
  list[this.thread.x].n += 5;
  return [shared.n, list.reduce((sum, item) => sum + item.n, 0), list.indexOf(shared, 1)];
}

// case: rows-in-a-list
// about: The elements may be rows of an argument.
// output: [5]
// args: [[[3, 1, 2], [], [5], [9, 9, 4, 7, 0, 4], [2, 1]]]
function kernel(m) {
  const longer = m.filter(row => row.length > this.thread.x);
  return [longer.length, longer[0][this.thread.x], longer.at(-1).length];
}

// case: filter-and-sort
// about: A list of unknown length has the methods of any other.
// output: [11]
// args: [{"type": "Float32Array", "size": [14, 11], "random": [-9, 9, 1], "seed": 1}]
function kernel(m) {
  const kept = m[this.thread.x].filter(e => e > 0).map(e => e * 2).sort((a, b) => a - b).reverse();
  return [kept.length, kept[0], kept[kept.length >> 1], kept.includes(4)];
}

// case: known-length
// about: A list whose length is the same in every cell can be returned.
// output: [3]
function kernel() {
  const out = [];
  out.push(this.thread.x, 7);
  out[out.length] = out.push(9);
  out.pop();
  return out;
}

// case: set-by-index
// about: An index may add the next element, and `length` may be lowered.
// output: [6]
function kernel() {
  const list = [];
  for (let i = 0; i < 8; i++) list[i] = i * i;
  list[2] += 100;
  list.length = this.thread.x;
  return [list.length, list[2] ?? -1, list.pop() ?? -1];
}

// case: made-anew-in-each-trip
// about: A list in a loop starts empty, and a function may fill it or return it.
// output: [5]
function kernel() {
  const add = (list, value) => list.push(value);
  function divisors(n) {
    const found = [];
    if (n < 1) return found;
    for (let d = 1; d <= n; d++) if (n % d === 0) add(found, d);
    return found;
  }
  let sum = 0;
  for (let n = 0; n < 4 * this.thread.x; n++) sum += divisors(n).length;
  return sum;
}

// case: at-the-limit-of-a-gpu
// about: Every device takes 256 elements.
// output: [3]
function kernel() {
  var list = [];
  while (list.length < 254 + this.thread.x) list.push(list.length);
  return list.pop();
}

// case: outgrown
// about: A list that passes the limit fails the call.
// output: [3]
// error: ["makes a list grow past"]
// at: [3, 55]
function kernel() {
  const list = [];
  for (let i = 0; i < 1025 * this.thread.x; i++) list.push(i);
  return list.length;
}

// case: gap
// about: An index may not leave a hole.
// output: [3]
// error: ["beyond the end of a list"]
// at: [3, 3]
function kernel() {
  const list = [];
  list[this.thread.x] = 1;
  return list.length;
}

// case: assigned-again
// about: A variable would still hold the list when the next trip makes it anew.
// output: [1]
// error: ["cannot be assigned to a variable again"]
// at: [6, 5]
function kernel() {
  let last = [0];
  for (let i = 0; i < 3; i++) {
    const next = [];
    next.push(last[0] + 1);
    last = next;
  }
  return last[0];
}

// case: unlike-elements
// about: The elements have one shape.
// output: [1]
// error: ["not like the others"]
// at: [3, 8]
function kernel() {
  const list = [];
  list.push([1, 2], [1, 2, 3]);
  return list.length;
}

// case: push-to-an-argument
// about: An argument keeps its length.
// output: [1]
// args: [{"type": "Float32Array", "size": [11], "random": [-9, 9, 1], "seed": 1}]
// error: ["cannot change length"]
// at: [2, 12]
function kernel(a) {
  return a.push(1);
}

// case: changed-by-a-callback
// about: A method has read the length before it calls back.
// output: [1]
// error: ["while one of its methods"]
// at: [3, 27]
function kernel() {
  const list = [1, 2];
  list.forEach(() => list.pop());
  return list.length;
}
