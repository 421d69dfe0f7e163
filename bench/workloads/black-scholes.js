// This workload prices European call options. Most of its time goes to logarithms and exponentials.
'use strict';

const { randomArray } = require('./data');

/** @import { Workload } from '.' */

const COUNT = 2 ** 21;

/**
 * Returns the cumulative normal distribution, by formula 26.2.17 of Abramowitz and Stegun.
 * @param {number} d
 */
function cumulativeNormal(d) {
  const k = 1 / (1 + 0.2316419 * Math.abs(d));
  const series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  const tail = 0.3989422804 * Math.exp(-0.5 * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

/**
 * @param {number} spot
 * @param {number} strike
 * @param {number} years
 * @param {number} rate
 * @param {number} volatility
 */
function callPrice(spot, strike, years, rate, volatility) {
  const spread = volatility * Math.sqrt(years);
  const d = (Math.log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
  return spot * cumulativeNormal(d) - strike * Math.exp(-rate * years) * cumulativeNormal(d - spread);
}

/** @type {Workload} */
module.exports = {
  name: 'black-scholes',
  title: 'Black-Scholes, 2 M options',
  isComputeBound: true,
  makeArguments: () => [randomArray(COUNT, 5, 30), randomArray(COUNT, 1, 100), randomArray(COUNT, 0.25, 10), 0.02, 0.3],
  settings: { output: [COUNT] },
  functions: [cumulativeNormal, callPrice],
  tolerance: 1e-3,
  kernel: function (spots, strikes, years, rate, volatility) {
    return callPrice(spots[this.thread.x], strikes[this.thread.x], years[this.thread.x], rate, volatility);
  },
  plain(spots, strikes, years, rate, volatility) {
    const prices = new Float32Array(COUNT);
    for (let i = 0; i < COUNT; i++) prices[i] = callPrice(spots[i], strikes[i], years[i], rate, volatility);
    return prices;
  },
};
