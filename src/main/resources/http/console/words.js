/** Numbers as people read them. What a batch job does not have is a dash. */

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

/** @param {number} value */
export const number = (value) => whole.format(value);

/** @param {number} value @param {string} noun */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {string} iso */
export const moment = (iso) => new Date(iso).toLocaleString();

/** @param {?number} ms */
export const time = (ms) => scaled(ms, [['ms', 1000], ['s', 60], ['min', 60], ['h', Infinity]]);

/** @param {?number} bytes */
export const size = (bytes) => scaled(bytes, [['B', 1024], ['kB', 1024], ['MB', 1024], ['GB', Infinity]]);

/** @param {?number} value @param {[string, number][]} units each with how many make the next */
function scaled(value, [[unit, next], ...larger]) {
  if (value === null) {
    return '–';
  }
  return value < next ? `${value < 10 ? +value.toFixed(1) : number(value)} ${unit}` : scaled(value / next, larger);
}
