// Whole numbers stay exact where they reach an index, a bit operator, % or a comparison with another.

// case: factorial-past-32-bits
// about: A product of whole numbers keeps growing past 2^31 without wrapping.
// output: [21]
// expect: [1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600, 6227020800,
//   87178291200, 1307674368000, 20922789888000, 355687428096000, 6402373705728000, 121645100408832000,
//   2432902008176640000]
// tolerance: 0.000001
function kernel() {
  let f = 1;
  for (let k = 2; k <= this.thread.x; k++) f *= k;
  return f;
}

// case: index-cube-past-32-bits
// about: A product of thread indices and whole literals passes 2^31 without wrapping.
// output: [23]
// expect: [0, 1000000, 8000000, 27000000, 64000000, 125000000, 216000000, 343000000, 512000000, 729000000,
//   1000000000, 1331000000, 1728000000, 2197000000, 2744000000, 3375000000, 4096000000, 4913000000,
//   5832000000, 6859000000, 8000000000, 9261000000, 10648000000]
// tolerance: 0.000001
function kernel() {
  return this.thread.x * this.thread.x * this.thread.x * 1000000;
}

// case: index-arithmetic-past-24-bits
// about: An index computed through a value above 2^24 still picks the exact element.
// output: [21]
// args: [[1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 43, 46, 49, 52, 55, 58, 61]]
// constants: {"stride": 8191}
// expect: [1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 43, 46, 49, 52, 55, 58, 61]
function kernel(a) {
  const flat = 5003 * this.constants.stride + this.thread.x;
  return a[flat - 5003 * this.constants.stride];
}

// case: floor-of-exact-quotient
// about: Flooring an exact quotient never falls one short.
// output: [35, 4]
// args: [[3, 7, 41, 47]]
// expect: [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
//   27, 28, 29, 30, 31, 32, 33, 34],
//   [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
//   28, 29, 30, 31, 32, 33, 34],
//   [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
//   28, 29, 30, 31, 32, 33, 34],
//   [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
//   28, 29, 30, 31, 32, 33, 34]]
function kernel(d) {
  const m = d[this.thread.y];
  return Math.floor((this.thread.x * m) / m);
}

// case: digit-sum-endless-while
// about: A while (true) loop peels decimal digits until it breaks.
// output: [9]
// args: [[0, 7, 10, 99, 1000, 90210, 123456, 999999, 505050]]
// expect: [0, 7, 1, 18, 1, 12, 21, 54, 15]
function kernel(a) {
  let rest = a[this.thread.x];
  let s = 0;
  while (true) {
    s += rest % 10;
    rest = Math.floor(rest / 10);
    if (rest === 0) break;
  }
  return s;
}

// case: remainder-past-24-bits
// about: A sum above 2^24 keeps its last bit on the way to %.
// output: [17]
// expect: [6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2]
function kernel() {
  return (16777216 + this.thread.x) % 10;
}

// case: remainder-past-31-bits
// about: A product above 2^31 neither wraps nor rounds on the way to %.
// output: [17]
// expect: [9890, 2620, 5323, 8026, 756, 3459, 6162, 8865, 1595, 4298, 7001, 9704, 2434, 5137, 7840, 570,
//   3273]
function kernel() {
  return ((this.thread.x + 100003) * 1000003) % 9973;
}

// case: product-past-53-bits
// about: Above 2^53 a product rounds as it does in JavaScript, so a 64-bit integer would be wrong.
// output: [9]
// expect: [38400, 8704, 6144, 3648, 17920, 53760, 51200, 21760, 18944]
function kernel() {
  let s = this.thread.x + 123456789;
  for (let i = 0; i < 4; i++) s = (s * 1103515245 + 12345) % 2147483648;
  return s % 65536;
}

// case: product-past-53-bits-into-mask
// about: A product above 2^53 loses its low bits before a bit operator sees it.
// output: [9]
// expect: [36864, 2048, 32768, 64512, 29696, 61440, 26624, 58368, 23552]
function kernel() {
  const h = (this.thread.x + 2000000011) * 2654435761;
  return h & 0xffff;
}

// case: park-miller
// about: The Park-Miller generator needs 46 bits on each trip.
// output: [17]
// args: [20]
// expect: [42612, 85224, 27836, 70448, 13060, 55672, 98284, 40896, 83508, 26120, 68732, 11344, 53956, 96568,
//   55533, 98145, 40757]
function kernel(steps) {
  let s = this.thread.x + 1;
  for (let i = 0; i < steps; i++) s = (s * 16807) % 2147483647;
  return s % 100000;
}

// case: comparison-past-24-bits
// about: Two whole numbers that float32 cannot tell apart compare as different.
// output: [5]
// args: [16777218]
// expect: [[0, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 1], [0, 0, 1]]
function kernel(limit) {
  const v = 16777216 + this.thread.x;
  return [v === limit, v < limit, v > 16777216];
}

// case: comparison-past-31-bits
// about: A sum that passes 2^31 does not turn negative.
// output: [5]
// args: [2147483645]
// expect: [[1, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1], [1, 1, 0, 1]]
function kernel(base) {
  const v = base + this.thread.x;
  return [v > 0, v > 2147483647, v === 2147483648, (v | 0) < 0];
}

// case: large-argument
// about: A whole scalar argument above 2^32 is exact.
// output: [7]
// args: [1234567890123]
// expect: [[123, 203], [124, 204], [125, 205], [126, 206], [127, 207], [128, 208], [129, 209]]
function kernel(big) {
  return [(big + this.thread.x) % 1000, (big + this.thread.x) & 255];
}

// case: large-constant
// about: A whole constant above 2^32 is exact.
// output: [7]
// constants: {"big": -98765432109}
// expect: [-109, -110, -111, -112, -113, -114, -115]
function kernel() {
  return (this.constants.big - this.thread.x) % 1000;
}

// case: fractional-argument-in-whole-place
// about: An argument that reaches % need not be whole.
// output: [7]
// args: [2.5]
// expect: [[0, 0], [2.5, 2], [1, 5], [3.5, 7], [2, 10], [0.5, 12], [3, 15]]
function kernel(step) {
  return [(this.thread.x * step) % 4, (this.thread.x * step) | 0];
}

// case: integer-elements
// about: Elements of 32-bit integer arrays keep every bit.
// output: [4]
// args: [{"type": "Int32Array", "data": [16777217, -16777219, 2147483647, -2147483648]},
//   {"type": "Uint32Array", "data": [4294967295, 2147483649, 16777217, 0]}]
// expect: [[217, 295, 3, 1], [-219, 649, 1, 1], [647, 217, 1, 0], [-648, 0, 0, 1]]
function kernel(signed, unsigned) {
  return [
    signed[this.thread.x] % 1000,
    unsigned[this.thread.x] % 1000,
    unsigned[this.thread.x] & 3,
    signed[this.thread.x] < unsigned[this.thread.x],
  ];
}

// case: sum-of-integer-elements
// about: A running sum of integer elements passes 2^32 exactly.
// output: [5]
// args: [{"type": "Int32Array", "data": [2147483647, 2147483645, 2000000001, 16777217, -3]}]
// expect: [83647, 67292, 67293, 44510, 44507]
function kernel(a) {
  let sum = 0;
  for (let i = 0; i <= this.thread.x; i++) sum += a[i];
  return sum % 100000;
}

// case: min-max-abs-stay-whole
// about: Math.min, Math.max and Math.abs of whole numbers are exact.
// output: [5]
// expect: [[1, 3, 1], [2, 3, 2], [3, 3, 3], [3, 4, 4], [3, 5, 5]]
function kernel() {
  const v = 33554431 + this.thread.x;
  return [Math.min(v, 33554433) % 10, Math.max(v, 33554433) % 10, Math.abs(-v) % 10];
}

// case: most-negative-int32
// about: Negating -2^31, or dividing it by -1, neither wraps nor traps.
// output: [2]
// args: [{"type": "Int32Array", "data": [-2147483648, -7]}, {"type": "Int32Array", "data": [-1, -1]}]
// expect: [[1, 648, 0, 648], [1, 7, 0, 7]]
function kernel(a, b) {
  const v = a[this.thread.x],
    d = b[this.thread.x];
  return [-v > 0, Math.abs(v) % 1000, v % d, Math.floor(v / d) % 1000];
}

// case: merges-stay-whole
// about: Whole numbers that meet after a branch are still exact.
// output: [6]
// expect: [217, 1, 217, 1, 513, 297]
function kernel() {
  let v = this.thread.x % 2 === 0 ? 16777217 : 50000001;
  if (this.thread.x > 3) v = v + 4294967296;
  return v % 1000;
}

// case: rounded-values-are-whole
// about: The results of floor, ceil, round and trunc start exact arithmetic.
// output: [3]
// args: [[4097.5, -4099.25, 70001.75]]
// expect: [[228, 349, 349, 228], [-591, -470, -470, -470], [606, 727, 727, 606]]
function kernel(a) {
  const v = a[this.thread.x];
  return [
    (Math.floor(v) * 40001) % 997,
    (Math.ceil(v) * 40001) % 997,
    (Math.round(v) * 40001) % 997,
    (Math.trunc(v) * 40001) % 997,
  ];
}

// case: sizes-are-whole
// about: this.output and .length start exact arithmetic.
// output: [3]
// args: [[1, 2, 3, 4, 5]]
// expect: [[51, 85], [52, 86], [53, 87]]
function kernel(a) {
  return [(this.output.x * 16777217 + this.thread.x) % 100, (a.length * 16777217 + this.thread.x) % 100];
}

// case: wholes-through-helpers-and-vectors
// about: A whole stays exact through a call, a vector and a record.
// output: [5]
// expect: [791, 792, 793, 794, 795]
function kernel() {
  const pair = [widen(this.thread.x), 0.5];
  const box = { value: pair[0] + 2 };
  return box.value % 1000;
}

function widen(v) {
  return v + 123456789;
}

// case: floor-of-large-quotient
// about: Math.floor of a quotient of whole numbers is exact where float32 would round up.
// output: [7]
// args: [1000]
// expect: [[0, 997], [0, 998], [0, 999], [1, 0], [1, 1], [1, 2], [1, 3]]
function kernel(n) {
  const i = 2000000997 + this.thread.x;
  return [Math.floor(i / n) % 1000, i % n];
}

// case: floor-of-negative-quotient
// about: Math.floor of a quotient rounds down, not toward zero, for every pair of signs.
// output: [9]
// expect: [[-2, 1, -1, 0], [-1, 1, -1, -3], [-1, 0, -1, -2], [-1, 0, -1, -1], [0, 0, 0, 0], [0, -1, 0, 1],
//   [0, -1, 0, 2], [1, -1, 0, 3], [1, -2, 1, 0]]
function kernel() {
  const i = this.thread.x - 4;
  return [Math.floor(i / 3), Math.floor(i / -3), Math.floor(i / 4), i % 4];
}

// case: whole-division-by-zero
// about: Whole numbers divided by zero give NaN and infinities, and do not trap.
// output: [4]
// args: [{"type": "Int32Array", "data": [5, -5, 0, 7]}, {"type": "Int32Array", "data": [0, 0, 0, 2]}]
// expect: [["NaN", "Infinity", 0, 0], ["NaN", "-Infinity", 0, 0], ["NaN", "NaN", 0, 0], [1, 3, 1, 1]]
function kernel(a, b) {
  const p = a[this.thread.x],
    q = b[this.thread.x];
  return [p % q, Math.floor(p / q), (p % q) | 0, p % q === p % q];
}

// case: non-finite-wholes
// about: Math.floor of NaN or an infinity is still NaN or an infinity in whole arithmetic.
// output: [5]
// args: [["NaN", "Infinity", "-Infinity", 1099511627776, -2.5]]
// expect: [["NaN", 0, 0, 0], ["NaN", 1, 1, 0], ["NaN", 0, 1, 0], [2, 1, 1, 1], [-3, 0, 1, -2]]
function kernel(a) {
  const v = Math.floor(a[this.thread.x]);
  return [v % 7, v > 5, v === v, (v + 1) | 0];
}

// case: whole-overflows-to-infinity
// about: A whole that keeps growing becomes Infinity where JavaScript's does.
// output: [3]
// expect: [1, "NaN", "NaN"]
function kernel() {
  let v = 1;
  for (let i = 0; i < 102 + this.thread.x; i++) v *= 1024;
  return v % 7;
}

// case: counter-past-24-bits
// about: A counter above 2^24 still advances by one.
// output: [5]
// args: [16777214]
// expect: [3, 3, 4, 4, 5]
function kernel(start) {
  let odd = 0;
  for (let i = start; i < start + 6 + this.thread.x; i++) odd += i & 1;
  return odd;
}

// case: counter-past-31-bits
// about: A counter crosses 2^31 without wrapping.
// output: [5]
// expect: [3, 4, 5, 6, 7]
function kernel() {
  let trips = 0;
  for (let i = 2147483645; i <= 2147483647 + this.thread.x; i++) trips++;
  return trips;
}

// case: switch-on-large-whole
// about: A switch tells apart whole numbers that float32 cannot.
// output: [4]
// expect: [1, 2, 4, 3]
function kernel() {
  switch (16777216 + this.thread.x) {
    case 16777216:
      return 1;
    case 16777217:
      return 2;
    case 16777219:
      return 3;
  }
  return 4;
}

// case: plain-wholes-reach-a-remainder
// about: A plain Array of whole numbers is exact on its way to %.
// output: [2]
// args: [[46341, 1009], [46341, 99991]]
// expect: [281, 919]
function kernel(a, b) {
  return (a[this.thread.x] * b[this.thread.x]) % 1000;
}

// case: large-plain-wholes-that-float32-holds
// about: Plain whole elements need no float64, but their sum must still be exact.
// output: [1]
// args: [[100000000, 3]]
// expect: [5]
function kernel(a) {
  return (a[0] + a[1]) % 7;
}

// case: difference-of-large-elements
// about: The difference is taken before anything is rounded.
// output: [2]
// args: [{"type": "Int32Array", "data": [1767225600, 1767225601, 1767225631]}]
// expect: [1, 30]
function kernel(t) {
  return t[this.thread.x + 1] - t[this.thread.x];
}

// case: difference-of-large-arguments
// about: The difference of two arguments is taken before rounding, also on a device with no float64.
// output: [1]
// args: [1767225601500, 1767225600000]
// expect: [750]
function kernel(now, start) {
  return (now - start) * 0.5;
}

// case: determinant
// about: Both products are past 2^24.
// output: [1]
// args: [{"type": "Int16Array", "data": [30001, 30000, 30002, 30001]}]
// expect: [1]
function kernel(m) {
  return m[0] * m[3] - m[1] * m[2];
}

// case: midpoint-of-large-elements
// about: A quotient of large whole numbers keeps its digits for the arithmetic that follows.
// output: [1]
// args: [{"type": "Int32Array", "data": [1767225600, 1767225603]}]
// expect: [[1.5, 0]]
function kernel(t) {
  return [(t[0] + t[1]) / 2 - t[0], t[1] / 2 === 883612801];
}

// case: counter-past-float32
// about: A sum of whole numbers goes on growing.
// output: [1]
// expect: [10]
function kernel() {
  let total = 16777216;
  for (let i = 0; i < 10; i++) total += 1;
  return total - 16777216;
}

// case: sum-of-rounded-fractions
// about: Rounded prices are whole, and so is their sum.
// output: [1]
// args: [[262144, 0.25, 0.5, 0.75, 0.01]]
// expect: [151]
function kernel(prices) {
  let cents = 0;
  for (const price of prices) cents += Math.round(price * 100);
  return cents - 26214400;
}

// case: chain-of-quotients
// about: Neither quotient is rounded before the floor.
// output: [2]
// args: [{"type": "Int32Array", "data": [1767229199, 1767229200]}]
// expect: [0, 1]
function kernel(t) {
  return Math.floor(t[this.thread.x] / 60 / 60) % 24;
}

// case: halving
// about: A quotient that passes through a choice and a loop stays exact on its way to %.
// output: [2]
// args: [{"type": "Int32Array", "data": [77671, 837799]}]
// expect: [231, 524]
function kernel(a) {
  let n = a[this.thread.x],
    steps = 0;
  for (; n !== 1; steps++) n = n % 2 === 0 ? n / 2 : 3 * n + 1;
  return steps;
}

// case: plain-array-in-double
// about: In double precision a plain Array keeps its whole numbers.
// precision: double
// output: [2]
// args: [[16777217, 9007199254740991]]
// expect: [7, 1]
function kernel(a) {
  return a[this.thread.x] % 10;
}

// case: division-by-a-divisor-that-a-row-shares
// about: Quotients and remainders are exact at and beside large multiples of a divisor, with either sign.
// output: [19, 101, 4]
function kernel() {
  const divisor = this.thread.y + 1;
  const top = 2147483000 - this.thread.z * 300000000;
  const multiple = top - (top % divisor);
  const above = multiple + this.thread.x - 9;
  const below = -above;
  return [Math.floor(above / divisor) & 1023, above % divisor, Math.floor(below / divisor) & 1023, below % divisor];
}

// case: extremes-over-a-shared-divisor
// about: The ends of int32 are divided exactly by small and huge divisors that every cell of a row shares.
// output: [5, 6]
// args: [{"type": "Int32Array", "data": [-2147483648, -2147483647, 0, 2147483646, 2147483647]},
//   {"type": "Int32Array", "data": [1, 3, 49, 1073741823, 2147483646, 2147483647]}]
function kernel(a, b) {
  const divisor = Math.max(b[this.thread.y], 1);
  const v = a[this.thread.x];
  return [Math.floor(v / divisor) & 1023, Math.trunc(v / divisor) & 1023, (v % divisor) & 1023];
}

// case: quotient-after-taking-the-remainder
// about: `(i - i % n) / n` is whole, so it stays exact past 24 bits, with either sign.
// output: [5]
// args: [3]
function kernel(n) {
  const i = 2000000001 + this.thread.x * 7;
  const below = this.thread.x - 3;
  return [((i - i % n) / n) % 100, ((i - i % 4) / 4) % 100, (below - below % 2) / 2 % 5, 1 / ((below - below % n) / n | 0)];
}

// case: large-literal-with-a-fraction
// about: A literal too large for float32 to hold its fraction keeps it beside a whole number.
// output: [2]
// args: [{"type": "Int32Array", "data": [1700000001, 1700000005]}]
// expect: [0.5, 4.5]
function kernel(times) {
  return times[this.thread.x] - 1700000000.5;
}

// case: remainder-of-halvings
// about: A quotient of plain elements is exact on its way round a loop to `%`.
// output: [1]
// args: [[837799]]
// expect: [524]
function kernel(starts) {
  let steps = 0;
  for (let n = starts[0]; n !== 1; steps++) n = n % 2 === 0 ? n / 2 : 3 * n + 1;
  return steps;
}
