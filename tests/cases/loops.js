// Loops of every form, with trip counts and exits that differ from cell to cell.

// case: break-and-continue-diverge
// about: Break and continue in nested loops apply only to the cells that reach them.
// output: [23, 3]
// expect: [[5, 2010, 4413, 6714, 11421, 4, 1809, 6216, 8317, 9917, 5, 1609, 5213, 7417, 8717, 5, 2010, 4413,
//   6714, 11421, 4, 1809, 6216],
//   [1809, 6216, 8317, 9917, 9420, 1609, 5213, 7417, 8717, 8415, 2010, 4413, 6714, 11421, 6215, 1809, 6216,
//   8317, 9917, 9420, 1609, 5213, 7417],
//   [5213, 7417, 8717, 8415, 7418, 4413, 6714, 11421, 6215, 12618, 6216, 8317, 9917, 9420, 9218, 5213, 7417,
//   8717, 8415, 7418, 4413, 6714, 11421]]
function kernel() {
  let s = 0;
  let hits = 0;
  for (let i = 0; i < 8; i++) {
    if ((i + this.thread.x) % 3 === 0) continue;
    for (let j = 0; j < 8; j++) {
      if (j > (this.thread.x % 5) + this.thread.y) break;
      if (j === i) continue;
      s += i * j;
      hits++;
    }
    if (s > 60) break;
  }
  return s * 100 + hits;
}

// case: do-while-with-continue
// about: A do-while body runs at least once and continue jumps to its test.
// output: [13]
// expect: [101, 101, 102, 403, 404, 905, 906, 1607, 1608, 2509, 2510, 3611, 3612]
function kernel() {
  let n = 0;
  let s = 0;
  do {
    n++;
    if (n % 2 === 0) continue;
    s += n;
  } while (n < this.thread.x);
  return s * 100 + n;
}

// case: counter-read-after-loop
// about: A counter declared before a for loop holds its last value after a break.
// output: [15]
// args: [20]
// expect: [5, 5, 4, 4, 4, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2]
function kernel(most) {
  let v = this.thread.x + 1;
  let n = 0;
  for (; n < most; n++) {
    if (v > 50) break;
    v = v * 2 + 1;
  }
  return n;
}

// case: for-with-comma-parts
// about: A for loop may assign two counters in its start and step parts.
// output: [6]
// args: [[3, 2, 2, 3, 5, 8, 12, 4, 10, 4, 12]]
// expect: [95, 80, 114, 182, 140, 216]
function kernel(a) {
  let lo = 0;
  let hi = 0;
  let s = 0;
  for (lo = this.thread.x, hi = 10; lo < hi; lo += 1, hi = hi - 2) s += a[lo] * a[hi];
  return s;
}

// case: loop-bounds-from-arguments
// about: Loop bounds and strides given as arguments index flat matrices correctly.
// output: [5, 3]
// args: [[3, 4, 8, 4, 3, 5, 10, 7, 7, 10, 5, 3, 4, 8, 4, 3, 5, 10, 7, 7, 10],
//   [3, 4, 4, 3, 1, 5, 1, 3, 4, 4, 3, 1, 5, 1, 3, 4, 4, 3, 1, 5, 1, 3, 4, 4, 3, 1, 5, 1, 3, 4, 4, 3, 1, 5,
//   1], 7, 5, 0.5]
// expect: [[58.5, 52, 51.5, 57, 51], [72.5, 59, 69, 64, 61.5], [68, 75, 62.5, 69, 70]]
function kernel(a, b, inner, cols, gain) {
  let s = 0;
  for (let k = 0; k < inner; k++) s += gain * a[this.thread.y * inner + k] * b[k * cols + this.thread.x];
  return s;
}

// case: trips-differ-by-cell
// about: Cells that have finished keep their values while others go on.
// output: [17]
// expect: [0, 2457, 453, 5010, 1806, 202, 4059, 1255, 51, 3208, 804, 0, 2457, 453, 5010, 1806, 202]
function kernel() {
  let sum = 0;
  let i = 0;
  for (; i < (this.thread.x * 7) % 11; i++) sum += i + 0.5;
  return sum * 100 + i;
}

// case: start-differs-by-cell
// about: A loop may start at the cell's index and make no trips at all.
// output: [9]
// args: [[1, 2, 4, 8, 16, 32]]
// expect: [63, 62, 60, 56, 48, 32, 0, 0, 0]
function kernel(a) {
  let sum = 0;
  for (let i = this.thread.x; i < 6; i++) sum += a[i];
  return sum;
}

// case: shared-counter-after-break
// about: A counter that all cells share inside a loop differs between them after a break.
// output: [9]
// args: [[1, 3, 4, 6, 7]]
// expect: [0, 0, 1, 1, 2, 3, 3, 4, 5]
function kernel(a) {
  let i;
  for (i = 0; i < 5; i++) {
    if (a[i] >= this.thread.x) break;
  }
  return i;
}

// case: shared-value-after-continue
// about: A counter that continue skips differs between cells.
// output: [9]
// args: [[1, 2, 4, 8, 16, 32]]
// expect: [61, 46, 56, 61, 46, 56, 61, 46, 56]
function kernel(a) {
  let next = 0;
  let sum = 0;
  for (let i = 0; i < 6; i++) {
    if ((i + this.thread.x) % 3 === 0) continue;
    sum += a[next] * i;
    next++;
  }
  return sum;
}

// case: variables-rotate
// about: Variables that feed each other all take their old values on each trip.
// output: [12]
// expect: [[0, 1, 2], [1, 2, 1], [2, 1, 3], [1, 3, 3], [3, 3, 4], [3, 4, 6], [4, 6, 7], [6, 7, 10],
//   [7, 10, 13], [10, 13, 17], [13, 17, 23], [17, 23, 30]]
function kernel() {
  let p = 0,
    q = 1,
    r = 2;
  for (let i = 0; i < this.thread.x; i++) [p, q, r] = [q, r, p + q];
  return [p, q, r];
}

// case: whole-becomes-fraction-in-loop
// about: A fraction reaches each of three whole variables one trip later than the last.
// output: [5]
// expect: [[1, 2, 3], [2, 3, 1.5], [3, 1.5, 0.75], [1.5, 0.75, 0.375], [0.75, 0.375, 0.1875]]
function kernel() {
  let p = 1,
    q = 2,
    r = 3;
  for (let i = 0; i < this.thread.x; i++) {
    p = q;
    q = r;
    r = r / 2;
  }
  return [p, q, r];
}

// case: test-with-effects
// about: A loop's test runs once more than its body.
// output: [6]
// expect: [-1, 9, 19, 29, 39, 49]
function kernel() {
  let n = this.thread.x;
  let trips = 0;
  while (n-- > 0) trips++;
  return trips * 10 + n;
}

// case: do-while-runs-once
// about: The body of do...while runs before its test.
// output: [5]
// expect: [111, 111, 112, 13, 14]
function kernel() {
  let trips = 0;
  do trips++;
  while (trips < this.thread.x);
  do {
    trips += 10;
    if (this.thread.x > 2) break;
    trips += 100;
  } while (false);
  return trips;
}

// case: for-without-parts
// about: A for with an empty header runs until it returns.
// output: [9]
// expect: [327, 354, 227, 236, 245, 254, 121, 124, 127]
function kernel() {
  let v = this.thread.x + 1;
  let trips = 0;
  for (;;) {
    if (v > 20) return trips * 100 + v;
    v *= 3;
    trips++;
  }
}

// case: collatz
// about: Cells leave a while loop after very different numbers of trips.
// output: [31]
// expect: [0, 1, 7, 2, 5, 8, 16, 3, 19, 6, 14, 9, 9, 17, 17, 4, 12, 20, 20, 7, 7, 15, 15, 10, 23, 10, 111,
//   18, 18, 18, 106]
function kernel() {
  let v = this.thread.x + 1;
  let trips = 0;
  while (v !== 1) {
    v = v % 2 === 0 ? v / 2 : 3 * v + 1;
    trips++;
  }
  return trips;
}

// case: fractional-counter
// about: Start, step and bound may be fractions.
// output: [5]
// expect: [-0.75, 0.75, 4.5, 10.5, 18.75]
function kernel() {
  let sum = 0;
  for (let t = -0.5; t <= this.thread.x * 0.75; t += 0.25) sum += t;
  return sum;
}

// case: body-moves-counter
// about: The body may change the counter and the bound.
// output: [9]
// expect: [44, 42, 40, 48, 46, 34, 32, 30, 38]
function kernel() {
  let end = 12;
  let sum = 0;
  for (let i = 0; i < end; i++) {
    if (i === this.thread.x) i += 2;
    if (i % 5 === 4) end--;
    sum += i;
  }
  return sum;
}

// case: nan-bound
// about: A loop whose bound is NaN makes no trips.
// output: [3]
// args: [["NaN", 2, "-Infinity"]]
// expect: [0, 2, 0]
function kernel(a) {
  let trips = 0;
  for (let i = 0; i < a[this.thread.x]; i++) trips++;
  return trips;
}

// case: exits-from-three-levels
// about: return, labelled break and labelled continue leave three nested loops.
// output: [17, 3]
// expect: [[51, 21, 37, 34, 31, 37, 14, 28, -33, 30, 31, 11, 27, -33, 11, 17, -20],
//   [59, 29, 31, 52, 32, 43, 17, 25, 53, 30, 43, 14, 24, 56, 13, 24, 56],
//   [50, 57, 27, 24, 39, -30, -56, -27, -13, -38, -29, -35, -26, -13, -16, -17, -19]]
function kernel() {
  let sum = 0;
  outer: for (let i = 0; i < 4; i++) {
    let j = 0;
    middle: while (j < 4) {
      j++;
      for (let k = 0; k < 4; k++) {
        const key = i * 5 + j * 3 + k + this.thread.x;
        if (key % 7 === this.thread.y) continue middle;
        if (key % 11 === 0) continue outer;
        if (key === 23) break outer;
        if (key === 29) return -sum;
        sum += k + 1;
      }
    }
  }
  return sum;
}

// case: binary-search
// about: Each cell searches a sorted array for its own key.
// output: [17]
// args: [[1, 2, 2, 5, 7, 8, 11, 13, 14]]
// expect: [0, 0, 1, 3, 3, 3, 4, 4, 5, 6, 6, 6, 7, 7, 8, 9, 9]
function kernel(a) {
  let low = 0,
    high = a.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (a[middle] < this.thread.x) low = middle + 1;
    else high = middle;
  }
  return low;
}

// case: for-of-argument
// about: for...of walks an argument, with break and continue.
// output: [7]
// args: [[3, 1, 4, 1, 5, 9]]
// expect: [4, 7, 14, 11, 10, 9, 23]
function kernel(a) {
  let sum = 0;
  for (const v of a) {
    if (v === this.thread.x) continue;
    if (v > this.thread.x + 3) break;
    sum += v;
  }
  return sum;
}

// case: for-of-rows
// about: for...of walks the rows of an argument, and then each row.
// output: [3]
// args: [[[1, 2, 3], [4, 5, 6]]]
// expect: [521, 721, 921]
function kernel(m) {
  let sum = 0;
  for (const row of m) {
    sum += row[this.thread.x] * 100;
    for (const v of row) sum += v;
  }
  return sum;
}

// case: for-of-literal-pairs
// about: for...of takes apart the pairs of a literal.
// output: [4]
// expect: [-3, 2, 7, 12]
function kernel() {
  let sum = 0;
  for (const [dx, dy] of [
    [1, 0],
    [0, 2],
    [-1, 3],
  ])
    sum += (this.thread.x + dx) * dy;
  return sum;
}

// case: for-of-sees-writes
// about: for...of reads each element when it gets there, and assigning to its variable changes no element.
// output: [5]
// expect: [3010, 4601, 4401, 4201, 4001]
function kernel() {
  const list = [1, 2, 3, 4, 5];
  let sum = 0;
  for (let v of list) {
    list[this.thread.x] = 10;
    v *= 2;
    sum += v;
  }
  return sum * 100 + list[0];
}

// case: two-pointers
// about: Two counters meet in the middle, after more than a thousand trips.
// output: [3]
// args: [{"type": "Uint8Array", "size": [2600], "random": [0, 9]}]
function kernel(a) {
  let i = this.thread.x,
    j = a.length - 1,
    sum = 0;
  while (i < j) sum += a[i++] * a[j--];
  return sum;
}

// case: counters-that-double-and-halve
// about: Sums are right over loops whose trips are bounded by a scaled counter.
// output: [5]
function kernel() {
  const n = (this.thread.x * 536870911) | 0;
  const sums = [0, 0, 0, 0];
  for (let i = 1; i < 1000000; i *= 2) sums[0] += 1 + (i & this.thread.x);
  for (let i = n; i > 0; i >>= 1) sums[1] += i & 1;
  for (let i = n; i > 0; i = Math.floor(i / 10)) sums[2] += i % 10;
  for (let t = this.thread.x; t > 0.001; t *= 0.5) sums[3]++;
  return [sums[0] % 97, sums[1] % 97, sums[2] % 97, sums[3] % 97];
}

// case: counter-cut-to-int32
// about: A counter that is stepped as asm.js does it wraps, and the loop follows it.
// output: [3]
// expect: [[2, 3], [2, 4], [2, 5]]
function kernel() {
  let wrapped = 0,
    plain = 0;
  for (let i = 2147483646; i > 0; i = (i + 1) | 0) wrapped++;
  for (let i = 0; i < this.thread.x + 3; i = (i + 1) | 0) plain++;
  return [wrapped, plain];
}
