// Which loops run to their end, which fail the call, and which the user's limit caps.
// The endless loops here come to a standstill, which the interpreter notices long before the limit.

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
// about: A loop with an uneven step is not counted, and runs to its end.
// output: [2]
// constants: {"end": 4000}
// expect: [2667, 2668]
function kernel() {
  let trips = 0;
  for (let i = 0; i < this.constants.end + this.thread.x; i += 1 + (i % 3)) trips++;
  return trips;
}

// case: long-in-some-cells
// about: Each cell makes as many trips of a loop that is not counted as it needs.
// output: [5]
// args: [[3, 999, 1000, 1001, 20000]]
// expect: [3, 999, 1000, 1001, 20000]
function kernel(a) {
  let rest = a[this.thread.x];
  let trips = 0;
  while (rest > 0) {
    rest = Math.max(rest - 1, 0);
    trips++;
  }
  return trips;
}

// case: trial-division
// about: A bound that is not on the counter itself may be far away.
// output: [3]
// args: [{"type": "Int32Array", "data": [1022117, 1022129, 16752649]}]
// expect: [1009, 0, 4093]
function kernel(numbers) {
  const n = numbers[this.thread.x];
  for (let i = 2; i * i <= n; i++) if (n % i === 0) return i;
  return 0;
}

// case: long-do-while
// about: A do...while that is not counted runs to its end.
// output: [2]
// expect: [4096, 2048]
function kernel() {
  let state = 0,
    trips = 0;
  do {
    state = (state + 5 + this.thread.x) & 4095;
    trips++;
  } while (state !== 0);
  return trips;
}

// case: long-loops-within-each-other
// about: Nested loops that are not counted run to their ends, whichever way the inner one is left.
// output: [3]
// expect: [7210, 7211, 7212]
function kernel() {
  let sum = this.thread.x;
  let round = 0;
  outer: while (round * round < 30) {
    round++;
    for (let i = 1; ; i++) {
      sum++;
      if (i * i > 1440000) {
        if (round % 2) continue outer;
        break;
      }
    }
    if (round < 6) sum += 2;
  }
  return sum;
}

// case: bound-moves
// about: A loop whose bound changes runs until the counter catches up.
// output: [2]
// args: [1500]
// expect: [3000, 3002]
function kernel(n) {
  let end = n + this.thread.x;
  let i = 0;
  for (; i < end; i++) end += i & 1 ? 0 : 1;
  return i;
}

// case: infinite-bound-with-exit
// about: A loop towards an infinite bound runs until it is left.
// output: [2]
// args: ["Infinity"]
// expect: [2500, 2501]
function kernel(n) {
  for (let i = 0; i < n; i++) if (i === 2500 + this.thread.x) return i;
  return -1;
}

// case: endless-while
// about: An endless loop fails the call, with its line.
// output: [17]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [3, 3]
function kernel() {
  let trips = this.thread.x;
  while (true) trips += Math.exp(-trips);
  return trips;
}

// case: endless-in-one-cell
// about: One endless cell is enough to fail the call.
// output: [5]
// args: [[3, 2, 0, 1.5, 4]]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [3, 3]
function kernel(a) {
  let v = a[this.thread.x];
  do v = v * Math.exp(v);
  while (v < 50);
  return v;
}

// case: wrong-counter-stepped
// about: A for that steps the outer loop's counter is the one that is named.
// output: [2]
// args: [[1, 2, 3]]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [4, 5]
function kernel(a) {
  let sum = 0;
  for (let i = 0; i < 3; i++) {
    for (let j = 0; j < 3; i++) sum += Math.exp(a[j] - sum);
  }
  return sum;
}

// case: endless-around-counted
// about: An endless loop around a counted one is the one that is named.
// output: [2]
// args: [[1, 2]]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [3, 3]
function kernel(a) {
  let sum = 0;
  while (a[0] > 0) {
    for (let i = 0; i < 1000; i++) sum += a[i & 1];
  }
  return sum;
}

// case: endless-in-function
// about: The error has the line in the function that holds the loop.
// output: [2]
// args: [0]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [2, 3]
function kernel(v) {
  return grow(v) + grow(this.thread.x);
}

function grow(v) {
  while (v < 1) v *= Math.exp(v);
  return v;
}

// case: step-of-zero
// about: A counter that stands still fails the call.
// output: [3]
// args: [[1, 0, 2], 1500]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [4, 3]
function kernel(steps, n) {
  const step = steps[this.thread.x];
  let sum = 0;
  for (let i = 0; i < n; i += step) sum += Math.exp(-sum);
  return sum;
}

// case: counter-stops-advancing
// about: A step too small to change its counter fails the call.
// output: [2]
// args: [{"type": "Float32Array", "data": [1152921504606847000, 2305843009213694000]}]
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [4, 3]
function kernel(a) {
  const end = a[1];
  let sum = 0;
  for (let t = a[0]; t < end; t += 0.25) sum += Math.exp(-sum);
  return sum;
}

// case: standstill-is-not-taken-for-granted
// about: A slow loop goes on while only a local array, or only a value that it reaches late, is changing.
// output: [2]
// expect: [[300, 200], [301, 200]]
function kernel() {
  const counts = [0, 0, 0, 0, 0, 0];
  const at = this.thread.x + 2;
  let sum = 0;
  while (counts[at] !== 300 + this.thread.x) {
    counts[at]++;
    sum += Math.exp(-sum);
  }
  let isDone = false,
    trips = 0;
  while (!isDone) {
    sum += Math.exp(-sum);
    if (++trips === 200) isDone = sum > 0;
  }
  return [counts[at], trips];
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

// case: high-limit-spares-counted-loops
// about: A loop limit above 1,000 does not cut a counted loop, in any spelling.
// output: [2]
// args: [5000]
// loopLimit: 2000
// expect: [[5000, 5000, 5000, 2500], [5001, 5000, 5000, 2500]]
function kernel(n) {
  const trips = [0, 0, 0, 0];
  for (let i = 0; i < n + this.thread.x; i++) trips[0]++;
  let left = n;
  while (left--) trips[1]++;
  for (let i = 0; i < n; i = (i + 1) | 0) trips[2]++;
  for (let i = 0, j = n - 1; i < j; i++, j--) trips[3]++;
  return trips;
}

// case: limit-of-1000-caps-counted-loops
// about: A loop limit of 1,000 is no higher than gpu.js's own, so it is meant as a cap.
// departs: a loop limit caps the loops that gpu.js would cap
// output: [1]
// args: [5000]
// loopLimit: 1000
// expect: [1000]
function kernel(n) {
  let trips = 0;
  for (let i = 0; i < n; i++) trips++;
  return trips;
}

// case: limit-counts-afresh
// about: A loop limit starts again each time a loop is entered.
// departs: a loop limit caps the loops that gpu.js would cap
// output: [2]
// loopLimit: 1500
// expect: [4500, 4500]
function kernel() {
  let trips = 0;
  for (let i = 0; i < 3; i++) {
    for (;;) trips++;
  }
  return trips;
}

// case: limit-leaves-an-endless-for-to-fail
// about: A loop limit does not cap a for that gpu.js leaves uncapped, so an endless one fails the call.
// output: [2]
// loopLimit: 10
// error: ["loop", "does not end", "loopmaxiterations"]
// at: [4, 3]
function kernel() {
  let sum = 0,
    other = 0;
  for (let i = 0; i < 3; other++) sum += Math.exp(-sum);
  return sum + other;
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
