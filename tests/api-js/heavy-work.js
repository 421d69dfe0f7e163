// Provides a job that is long enough to be shared among threads, for the tests of WebAssembly's workers. The function
// refers to nothing outside itself, so its text can be run in another process or a worker.
'use strict';

/** Returns a function that runs the job with this GPU class, and says whether every cell is right. */
function heavyWork(GPU, settings) {
  const [cells, trips] = [1 << 14, 4000];
  const kernel = new GPU({ mode: 'native' }).createKernel(function (seed, count) {
    let state = this.thread.x + seed;
    for (let trip = 0; trip < count; trip++) state = Math.imul(state, 5) + 1 & 0xffff;
    return state;
  }, { output: [cells], ...settings });
  let [factor, addend, seed] = [1, 0, 0];
  for (let trip = 0; trip < trips; trip++) [factor, addend] = [5 * factor & 0xffff, 5 * addend + 1 & 0xffff];
  const isRight = (result, start) => result.every((state, x) => state === (factor * (x + start) + addend & 0xffff));
  return () => {
    const start = seed++;
    const result = kernel(start, trips);
    return result.then?.(later => isRight(later, start)) ?? isRight(result, start);
  };
}

module.exports = { heavyWork };
