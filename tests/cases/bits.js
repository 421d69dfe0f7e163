// Bit operators and the conversions to 32 bits.

// case: bit-operators-on-negatives
// about: And, or, xor, not and signed shift treat negative elements as two's complement.
// output: [17]
// args: [[-17, -5, -20, 20, -8, 19, 19, -8, 20, -20, -5, -17, -15, 1, -10, -7, 10]]
// expect: [[13, -17, 18, 8], [9, -1, 6, 2], [12, -18, 17, 9], [4, 22, -23, -11], [8, -2, 5, 3],
//   [1, 23, -18, -10], [1, 23, -18, -10], [8, -2, 5, 3], [4, 22, -23, -11], [12, -18, 17, 9], [9, -1, 6, 2],
//   [13, -17, 18, 8], [1, -9, 12, 7], [1, 7, -4, -1], [4, -10, 11, 4], [9, -1, 4, 3], [8, 14, -9, -6]]
function kernel(a) {
  const v = a[this.thread.x];
  return [v & 13, v | 6, v ^ -3, ~v >> 1];
}

// case: pack-and-unpack-32-bits
// about: Bytes packed into one 32-bit word come back out unchanged.
// output: [18]
// args: [[3, 15, 41, 81, 8, 76, 31, 0, 110, 107, 118, 16, 55, 108, 48, 2, 97, 79],
//   [3, 19, 57, 117, 199, 52, 178, 75, 245, 186, 149, 134, 141, 170, 221, 43, 138, 4]]
// expect: [771, 3859, 10553, 20853, 2247, 19508, 8114, 75, 28405, 27578, 30357, 4230, 14221, 27818, 12509,
//   555, 24970, 20228]
function kernel(hi, lo) {
  const word = (hi[this.thread.x] << 24) | 0x5a3c00 | lo[this.thread.x];
  return (word & 255) + ((word >> 24) & 255) * 256;
}

// case: rotate-32-bits
// about: A 32-bit rotation built from shifts keeps every bit.
// output: [31]
// expect: [[11068, 35098], [5534, 17549], [35535, 8774], [17767, 37155], [41651, 51345], [53593, 58440],
//   [26796, 61988], [13398, 30994], [6699, 15497], [36117, 40516], [18058, 53026], [9029, 26513],
//   [37282, 46024], [18641, 23012], [9320, 44274], [4660, 22137], [35098, 11068], [17549, 5534],
//   [8774, 35535], [37155, 17767], [51345, 41651], [58440, 53593], [61988, 26796], [30994, 13398],
//   [15497, 6699], [40516, 36117], [53026, 18058], [26513, 9029], [46024, 37282], [23012, 18641],
//   [44274, 9320]]
function kernel() {
  const r = spin(0x12345679, this.thread.x + 1);
  return [r & 0xffff, r >>> 16];
}

function spin(w, by) {
  return (w >>> by) | (w << (32 - by));
}

// case: unsigned-shift
// about: An unsigned shift of a negative number gives a large positive number, and shift counts wrap at 32.
// output: [7]
// args: [[-1, -256, -65536, 5, -2147483648, 1024, -8], [0, 8, 16, 1, 31, 33, 28]]
// expect: [4294967295, 16777215, 65535, 2, 1, 512, 15]
function kernel(a, n) {
  return a[this.thread.x] >>> n[this.thread.x];
}

// case: or-zero-truncates
// about: Or with zero truncates toward zero and wraps values outside 32 bits.
// output: [9]
// args: [[2.75, -2.75, 0.5, -0.5, 100, 2147483648, 4294967808, -4294968320, 3221225472]]
// expect: [2, -2, 0, 0, 100, -2147483648, 512, -1024, -1073741824]
function kernel(a) {
  return a[this.thread.x] | 0;
}

// case: imul-hash
// about: A multiply and xor-shift hash gives the same low bits as JavaScript.
// output: [37]
// expect: [22021, 16863, 44609, 56298, 20825, 62882, 28118, 7924, 43841, 46583, 8241, 37504, 11699, 56237,
//   24383, 15849, 57282, 45087, 30509, 27794, 42633, 5318, 6831, 9473, 42867, 23399, 7303, 46895, 65029,
//   5425, 8613, 49843, 37856, 4261, 10193, 56841, 14875]
function kernel() {
  let h = this.thread.x + 1;
  h = Math.imul(h ^ (h >>> 15), 0x2c1b3c6d);
  h = Math.imul(h ^ (h >>> 12), 0x297a2d39);
  h = h ^ (h >>> 15);
  return h & 0xffff;
}

// case: linear-congruential-steps
// about: A 32-bit linear congruential generator stays exact over several steps.
// output: [19]
// args: [12]
// expect: [773393, 442895, 112396, 830474, 499976, 169477, 887555, 557056, 226558, 944636, 614137, 283639,
//   1001716, 671218, 340720, 10221, 728299, 397800, 67302]
function kernel(steps) {
  let s = this.thread.x;
  for (let i = 0; i < steps; i++) {
    s = (Math.imul(s, 1664525) + 1013904223) >>> 0;
  }
  return s >>> 12;
}

// case: compound-assignments
// about: The remainder, shift and bitwise compound assignments all work.
// output: [21]
// expect: [17, 21, 41, 45, 33, 37, 57, 61, 49, 53, 9, 9, 13, 1, 5, 25, 29, 17, 21, 41, 45]
function kernel() {
  let v = this.thread.x + 40;
  v %= 17;
  v <<= 3;
  v |= 5;
  v ^= 18;
  v >>= 1;
  v &= 61;
  return v;
}

// case: to-int32-specials
// about: NaN and infinities become 0, and huge values wrap modulo 2^32.
// output: [9]
// args: [["NaN", "Infinity", "-Infinity", -0, 4294967296, 1099512676352, -2147483904, 9223372036854776000,
//   1.2676506002282294e+30]]
// expect: [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [1048576, 1048576, 576],
//   [2147483392, 2147483392, 392], [0, 0, 0], [0, 0, 0]]
function kernel(a) {
  const v = a[this.thread.x];
  return [v | 0, ~~v, (v >>> 0) % 1000];
}

// case: shift-counts-wrap
// about: A shift count is truncated and taken modulo 32.
// output: [8]
// args: [[0, 1, 31, 32, 33, -1, 2.75, "NaN"]]
// expect: [[3, -4096, 4096], [6, -2048, 2048], [-2147483648, -1, 0], [3, -4096, 4096], [6, -2048, 2048],
//   [-2147483648, -1, 0], [12, -1024, 1024], [3, -4096, 4096]]
function kernel(n) {
  const by = n[this.thread.x];
  return [3 << by, -4096 >> by, 4096 >>> by];
}

// case: shift-into-the-sign
// about: A left shift may make a number negative.
// output: [5]
// expect: [[268435456, 0, 1, 1], [536870912, 0, 2, 2], [1073741824, 0, 4, 4], [-2147483648, 1, -8, 8],
//   [1, 0, 0, 0]]
function kernel() {
  const v = 1 << (28 + this.thread.x);
  return [v, v < 0, v >> 28, v >>> 28];
}

// case: unsigned-results-compare-as-unsigned
// about: The result of >>> is never negative, in comparisons, remainders and quotients alike.
// output: [6]
// expect: [[1, 293, 65535, 0], [1, 294, 65535, 0], [1, 295, 65535, 1], [0, 0, 0, 0], [0, 1, 0, 0],
//   [0, 2, 0, 0]]
function kernel() {
  const v = (this.thread.x - 3) >>> 0;
  return [v > 2147483647, v % 1000, Math.floor(v / 65536), v === 4294967295];
}

// case: unsigned-shift-assignment
// about: >>>= gives an unsigned value.
// output: [5]
// expect: [1048575, 1048574, 1048573, 1048572, 1048571]
function kernel() {
  let v = -1 - this.thread.x * 4096;
  v >>>= 12;
  return v;
}

// case: bit-operators-on-fractions
// about: Operands are truncated toward zero first.
// output: [5]
// args: [[5.75, -5.75, 0.5, -0.5, 255.5]]
// expect: [[4, 4, -6, 10], [2, -6, 4, -10], [0, 1, -1, 0], [0, 1, -1, 0], [6, 254, -256, 510]]
function kernel(a) {
  const v = a[this.thread.x];
  return [v & 6, v ^ 1.5, ~v, v << 1];
}

// case: large-hex-literals
// about: Literals above 2^31 wrap in bit operators, and nowhere else.
// output: [4]
// expect: [[48879, -1, 1, 6], [48878, 0, 1, 1], [48877, 1, 1, 6], [48876, 2, 1, 9]]
function kernel() {
  return [
    (0xdeadbeef ^ this.thread.x) & 0xffff,
    (0xffffffff & this.thread.x) + (0xffffffff | 0),
    0x80000000 > this.thread.x,
    0x9e3779b9 % (this.thread.x + 7),
  ];
}

// case: xorshift
// about: A xorshift generator keeps all 32 bits through a loop.
// output: [17]
// expect: [[30599, 28965], [18566, 13098], [16129, 16911], [24862, 56480], [5785, 44421], [10648, 61322],
//   [24095, 40623], [49552, 59378], [46615, 38615], [35094, 54488], [65169, 42493], [41102, 15186],
//   [55049, 19063], [59400, 2168], [40847, 31069], [12238, 26416], [22601, 5653]]
function kernel() {
  let s = this.thread.x + 1;
  for (let i = 0; i < 9; i++) {
    s ^= s << 13;
    s ^= s >>> 17;
    s ^= s << 5;
  }
  return [s >>> 16, s & 0xffff];
}

// case: count-bits
// about: Clearing the lowest bit ends after a different number of trips in each cell.
// output: [6]
// args: [{"type": "Int32Array", "data": [0, 1, -1, 2147483647, -2147483648, 305419896]}]
// expect: [0, 1, 32, 31, 1, 13]
function kernel(a) {
  let v = a[this.thread.x];
  let count = 0;
  while (v !== 0) {
    v &= v - 1;
    count++;
  }
  return count;
}

// case: imul-and-clz32-specials
// about: Math.imul and Math.clz32 convert their arguments as bit operators do.
// output: [8]
// args: [["NaN", "Infinity", -1, 0.5, 3.75, 65536, 2147483648, 4294967296]]
// expect: [[0, 0, 32], [0, 0, 32], [-257, 1, 0], [0, 0, 32], [768, 9, 30], [256, 0, 15], [-8388608, 0, 0],
//   [0, 0, 32]]
function kernel(a) {
  const v = a[this.thread.x];
  return [Math.imul(v, 65537) >> 8, Math.imul(v, v), Math.clz32(v)];
}
