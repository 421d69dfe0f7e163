// Which loops run to their end, and which are capped.

// case: long-while-loop
// about: A while loop of more than a thousand trips runs to its end when no limit is set.
// output: [5]
// expect: [900, 1050, 1200, 1350, 1500]
function kernel() {
  let n = 0;
  while (n < 900 + this.thread.x * 150) n++;
  return n;
}

// case: counted-to-argument
// about: A counted loop runs past 1,000 trips when its bound is an argument.
// output: [3]
// args: [2500]
// expect: [2500, 2501, 2502]
function kernel(n) {
  let trips = 0;
  for (let i = 0; i < n + this.thread.x; i++) trips++;
  return trips;
}

// case: counted-downward
// about: A counted loop may step down by an amount that is an argument.
// output: [3]
// args: [6000, 3]
// expect: [2001, 2000, 2000]
function kernel(n, step) {
  let trips = 0;
  for (let i = n; i >= this.thread.x; i -= step) trips++;
  return trips;
}

// case: counted-to-element
// about: A bound may be read from an array, and the loop may have another exit.
// output: [3]
// args: [[1500, 4, 3000]]
// expect: [1500, 4, 2001]
function kernel(ends) {
  const end = ends[this.thread.x];
  let i = 0;
  while (i < end) {
    if (i * 2 > 4000) break;
    i += 1;
  }
  return i;
}

// case: counted-over-length
// about: Loops over an array's length, and for...of, are counted.
// output: [1]
// args: [{"type": "Uint8Array", "size": [1500], "random": [0, 9]}]
// expect: [[6814, 6814]]
function kernel(a) {
  let p = 0,
    q = 0;
  for (let i = 0; i < a.length; i++) p += a[i];
  for (const v of a) q += v;
  return [p, q];
}

// case: counted-by-fraction
// about: A counted loop may step by a fraction.
// output: [2]
// args: [400]
// expect: [1600, 1604]
function kernel(end) {
  let trips = 0;
  for (let t = 0; t < end + this.thread.x; t += 0.25) trips++;
  return trips;
}

// case: counted-in-function
// about: A counted loop in a function runs to its end.
// output: [2]
// args: [1200]
// expect: [1200, 1201]
function kernel(n) {
  return count(n + this.thread.x);
}

function count(n) {
  let trips = 0;
  for (let i = 1; i <= n; ++i) trips++;
  return trips;
}

// case: uncapped-by-gpujs
// about: A loop with an uneven step is not counted, but gpu.js leaves this form uncapped.
// output: [2]
// constants: {"end": 4000}
// expect: [2667, 2668]
function kernel() {
  let trips = 0;
  for (let i = 0; i < this.constants.end + this.thread.x; i += 1 + (i % 3)) trips++;
  return trips;
}

// case: endless-while
// about: An endless loop stops, with one warning that names its line.
// departs: a loop that is not counted stops at 1,000 trips
// output: [17]
// expect: [1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1013, 1014, 1015,
//   1016]
// warning: ["line 3"]
function kernel() {
  let trips = this.thread.x;
  while (true) trips++;
  return trips;
}

// case: capped-in-some-cells
// about: Only the cells that need more than 1,000 trips are cut short.
// departs: a loop that is not counted stops at 1,000 trips
// output: [5]
// args: [[3, 999, 1000, 1001, 5000]]
// expect: [3, 999, 1000, 1000, 1000]
// warning: ["line 4"]
function kernel(a) {
  let rest = a[this.thread.x];
  let trips = 0;
  while (rest > 0) {
    rest = Math.max(rest - 1, 0);
    trips++;
  }
  return trips;
}

// case: exactly-at-the-cap
// about: A loop that ends by itself after 1,000 trips draws no warning.
// output: [2]
// args: [[999, 1000]]
// expect: [999, 1000]
function kernel(a) {
  let left = a[this.thread.x];
  let done = 0;
  while (left > 0) {
    left = Math.max(left - 1, 0);
    done++;
  }
  return done;
}

// case: endless-do-while
// about: do...while is capped like while.
// departs: a loop that is not counted stops at 1,000 trips
// output: [2]
// args: [1]
// expect: [1000, 1000]
// warning: ["line 3"]
function kernel(v) {
  let trips = 0;
  do {
    trips++;
  } while (v > 0);
  return trips;
}

// case: cap-counts-afresh
// about: The cap starts again each time a loop is entered.
// departs: a loop that is not counted stops at 1,000 trips
// output: [2]
// expect: [3000, 3000]
// warning: ["line 4"]
function kernel() {
  let trips = 0;
  for (let i = 0; i < 3; i++) {
    for (;;) trips++;
  }
  return trips;
}

// case: step-in-wrong-direction
// about: A counter that stands still or moves away from its bound is capped.
// departs: a loop that is not counted stops at 1,000 trips
// output: [3]
// args: [[1, 0, -1], 1500]
// expect: [1500, 1000, 1000]
// warning: ["line 4"]
function kernel(steps, n) {
  const step = steps[this.thread.x];
  let trips = 0;
  for (let i = 0; i < n; i += step) trips++;
  return trips;
}

// case: infinite-bound
// about: A loop towards an infinite bound is capped.
// departs: a loop that is not counted stops at 1,000 trips
// output: [2]
// args: ["Infinity"]
// expect: [1000, 1000]
// warning: ["line 3"]
function kernel(n) {
  let trips = 0;
  for (let i = 0; i < n; i++) trips++;
  return trips;
}

// case: bound-runs-away
// about: A loop whose bound changes is not counted.
// departs: a loop that is not counted stops at 1,000 trips
// output: [2]
// args: [5]
// expect: [1005, 1005]
// warning: ["line 2"]
function kernel(n) {
  for (let i = 0; i < n; i++) n++;
  return n;
}

// case: counter-stops-advancing
// about: A step too small to change its counter does not hang the kernel.
// departs: a loop that is not counted stops at 1,000 trips
// output: [2]
// args: [[1152921504606847000, 2305843009213694000]]
// expect: [1000, 1000]
// warning: ["line 4"]
function kernel(a) {
  const end = a[1];
  let trips = 0;
  for (let t = a[0]; t < end; t += 0.25) trips++;
  return trips;
}

// case: limit-caps-while
// about: A loop limit caps while and do...while, counted or not, without a warning.
// departs: a loop limit caps the loops that gpu.js would cap
// output: [3]
// loopLimit: 10
// expect: [[0, 10], [8, 10], [10, 10]]
function kernel() {
  let p = 0,
    q = 0;
  while (p < this.thread.x * 8) p++;
  do q++;
  while (true);
  return [p, q];
}

// case: limit-caps-bound-from-argument
// about: A loop limit caps a for whose bound involves an argument, directly or through a variable.
// departs: a loop limit caps the loops that gpu.js would cap
// output: [1]
// args: [50]
// loopLimit: 10
// expect: [[10, 10]]
function kernel(n) {
  const end = n + 1;
  let p = 0,
    q = 0;
  for (let i = 0; i < n; i++) p++;
  for (let i = 0; i < end; i++) q++;
  return [p, q];
}

// case: limit-caps-unusual-headers
// about: A loop limit caps a for with a scaled bound, two variables or a missing part.
// departs: a loop limit caps the loops that gpu.js would cap
// output: [1]
// constants: {"n": 25}
// loopLimit: 10
// expect: [[10, 10, 10]]
function kernel() {
  let p = 0,
    q = 0,
    r = 0;
  for (let i = 0; i < this.constants.n * 2; i++) p++;
  for (let i = 0, j = 0; i < 50; i++) q = ++j;
  for (; r < 50;) r++;
  return [p, q, r];
}

// case: limit-spares-fixed-bounds
// about: A loop limit leaves alone a bound made of literals, constants and the thread, or with a call in it.
// output: [2]
// args: [30]
// constants: {"n": 5}
// loopLimit: 10
// expect: [[50, 25, 25, 30], [50, 26, 25, 30]]
function kernel(n) {
  const trips = [0, 0, 0, 0];
  for (let i = 0; i < 50; i++) trips[0]++;
  for (let i = 0; i < this.constants.n + this.thread.x + 20; i++) trips[1]++;
  for (let i = 0; i < this.constants.n * this.constants.n; i++) trips[2]++;
  for (let i = 0; i < Math.floor(n); i++) trips[3]++;
  return trips;
}

// case: limit-raises-the-cap
// about: A loop limit above 1,000 lets an endless loop run that long.
// departs: a loop limit caps the loops that gpu.js would cap
// output: [2]
// loopLimit: 2500
// expect: [2500, 2500]
function kernel() {
  let trips = 0;
  while (true) trips++;
  return trips;
}

// case: continue-in-capped-loop
// about: continue still runs the update of a loop that is under a limit.
// output: [3]
// args: [8]
// loopLimit: 20
// expect: [19, 16, 21]
function kernel(n) {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    if (i % 3 === this.thread.x) continue;
    sum += i;
  }
  return sum;
}
