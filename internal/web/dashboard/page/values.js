// Reads and formats a robot's values.

/** NaN if the value is unknown. @param {State} state @param {string} name */
export function number(state, name) {
  const value = state.values[name];
  return typeof value === "number" ? value : NaN;
}

/** @param {State} state @param {string} name */
export const flag = (state, name) => state.values[name] === true;

/** @param {number} value @param {number} decimals */
export const fixed = (value, decimals) => (Number.isFinite(value) ? value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "") : "–");

/** @param {number} value */
export const whole = (value) => (Number.isFinite(value) ? Math.round(value).toLocaleString("en-GB") : "–");

export const DEGREES_PER_RADIAN = 180 / Math.PI;
