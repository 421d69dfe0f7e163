// These workloads read a signal at places that they compute.
'use strict';

const { randomArray } = require('../data');

const SAMPLES = 1 << 20;
const POINTS = 1024;

const resampling = {
  name: 'resampling',
  title: 'Resampling to 1 M, with interpolation',
  tolerance: 1e-4,
  settings: { output: [SAMPLES] },
  makeArguments: () => [randomArray(SAMPLES), 5, 8],
  spellings: [{
    kernel: function (signal, from, to) {
      const place = this.thread.x * (from / to), before = Math.floor(place);
      return signal[before] + (place - before) * (signal[before + 1] - signal[before]);
    },
  }, {
    kernel: function (signal, from, to) {
      const before = Math.floor(this.thread.x * from / to), share = this.thread.x * from % to / to;
      return (1 - share) * signal[before] + share * signal[before + 1];
    },
  }],
  plain(signal, from, to) {
    const result = new Float32Array(SAMPLES), step = from / to;
    for (let i = 0; i < SAMPLES; i++) {
      const place = i * step, before = place | 0;
      result[i] = signal[before] + (place - before) * (signal[before + 1] - signal[before]);
    }
    return result;
  },
};

const fourier = {
  name: 'direct-fourier',
  title: 'Direct Fourier transform, 1,024 points',
  tolerance: 0.05,
  settings: { output: [POINTS], constants: { count: POINTS } },
  makeArguments: () => [randomArray(POINTS, -1, 1)],
  spellings: [{
    kernel: function (signal) {
      let real = 0, imaginary = 0;
      for (let i = 0; i < this.constants.count; i++) {
        const angle = -2 * Math.PI * this.thread.x * i / this.constants.count;
        real += signal[i] * Math.cos(angle);
        imaginary += signal[i] * Math.sin(angle);
      }
      return Math.sqrt(real * real + imaginary * imaginary);
    },
  }, {
    kernel: function (signal) {
      let real = 0, imaginary = 0;
      for (let i = 0; i < signal.length; i++) {
        const turn = this.thread.x * i % signal.length / signal.length;
        real += signal[i] * Math.cos(2 * Math.PI * turn);
        imaginary -= signal[i] * Math.sin(2 * Math.PI * turn);
      }
      return Math.hypot(real, imaginary);
    },
  }],
  plain(signal) {
    const result = new Float32Array(POINTS);
    for (let k = 0; k < POINTS; k++) {
      let real = 0, imaginary = 0;
      for (let i = 0; i < POINTS; i++) {
        const angle = -2 * Math.PI * (k * i % POINTS) / POINTS;
        real += signal[i] * Math.cos(angle);
        imaginary += signal[i] * Math.sin(angle);
      }
      result[k] = Math.sqrt(real * real + imaginary * imaginary);
    }
    return result;
  },
};

module.exports = [resampling, fourier];
