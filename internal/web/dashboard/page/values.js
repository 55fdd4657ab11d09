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

/** What a value is multiplied by to be shown, since the API gives a percentage as a fraction. @param {string} unit */
export const scaleOf = (unit) => (unit === "%" ? 100 : 1);

/** @param {string} unit */
export const symbolOf = (unit) => unit.replace("^2", "²");

/** Enough to show a sensor's noise. @param {string} unit */
export const decimalsOf = (unit) => ({ "": 0, rpm: 0, "%": 1, "°C": 2, "m/s^2": 2 })[unit] ?? 3;

/** The slowest sensors report once a second, so an older reading is overdue. */
const STALE_S = 1.5;

/** @param {{age: number}} reading */
export const isStale = ({ age }) => age > STALE_S;

/** Whether a range finder's reading is its code for having seen nothing. @param {Actuator | Sensor} part @param {number} value */
export function isNoTarget(part, value) {
  const range = "range" in part ? part.range : undefined;
  return range !== undefined && Math.abs(value - range.no_target) < 1e-4;
}
