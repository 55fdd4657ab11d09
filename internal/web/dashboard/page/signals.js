// Chooses the plots for a body.
import { card, element } from "./dom.js";
import { Plot } from "./plot.js";
import { decimalsOf, DEGREES_PER_RADIAN, isNoTarget, isStale, number, scaleOf, symbolOf } from "./values.js";

const SECONDS = 10;

/** @typedef {import("./plot.js").PlotSpec & {read: (state: State) => number[]}} Signal */

/** @param {Actuator} actuator @returns {Signal} */
function actuatorSignal({ id, key, kind, max, full_rpm, rad_per_us }) {
  const series = [{ name: "commanded", colour: "muted", dashed: true }, { name: "actual", colour: "accent" }];
  if (kind !== "servo") {
    return {
      title: `${id} speed`, unit: "rpm", decimals: 0, minRange: Math.max(1, full_rpm / 5), series,
      read: (state) => [(number(state, `${key}.command`) / max) * full_rpm, number(state, `${key}.rpm`)],
    };
  }
  return {
    title: `${id} angle`, unit: "°", decimals: 0, minRange: 20, series,
    read(state) {
      const pulse = number(state, `${key}.command`) || NaN; // with no pulse, no angle is asked for
      return [(pulse - number(state, `${key}.center_us`)) * rad_per_us, number(state, `${key}.angle`)].map((angle) => angle * DEGREES_PER_RADIAN);
    },
  };
}

/** @param {Sensor} sensor @returns {Signal[]} */
function motionSignals({ id, key }) {
  const series = [{ name: "x", colour: "orange" }, { name: "y", colour: "accent" }, { name: "z", colour: "violet" }];
  /** @param {string} quantity @returns {Signal["read"]} */
  const reader = (quantity) => (state) => series.map(({ name }) => number(state, `${key}.${quantity}_${name}`));
  return [
    { title: `${id} acceleration`, unit: "m/s²", decimals: 1, minRange: 2, series, read: reader("accel") },
    { title: `${id} rotation`, unit: "rad/s", decimals: 2, minRange: 1, series, read: reader("gyro") },
  ];
}

/** An overdue reading leaves a gap, or a lost sensor would be drawn as a stuck one. @param {State["host_read"][string]} reading */
const freshValue = (reading) => (reading && !isStale(reading) ? reading.value : undefined);

/** Only a sensor that reads one number has such a plot. @param {Sensor} sensor @returns {Signal[]} */
function scalarSignals(sensor) {
  const series = [{ name: "host read", colour: "orange" }, { name: "true", colour: "accent" }];
  return sensor.quantities.filter(({ name }) => name.endsWith(".value")).map(({ name, unit }) => ({
    title: sensor.id, unit: symbolOf(unit), decimals: decimalsOf(unit), minRange: 50 / 10 ** decimalsOf(unit), series,
    read: (state) => [freshValue(state.host_read[name]), state.values[name]]
      .map((value) => (typeof value === "number" && !isNoTarget(sensor, value) ? value * scaleOf(unit) : NaN)),
  }));
}

/** @type {Signal[]} */
const CELL_SIGNALS = [
  {
    title: "Cell voltage", unit: "V", decimals: 3, minRange: 0.05,
    series: [{ name: "terminals", colour: "violet" }], read: (state) => [number(state, "cell.voltage")],
  },
  {
    title: "Cell current", unit: "A", decimals: 3, minRange: 0.2,
    series: [{ name: "discharge", colour: "orange" }], read: (state) => [number(state, "cell.current")],
  },
];

/** @param {RobotBody} body @returns {Panel} */
export function signalsPanel(body) {
  const imus = body.sensors.filter((sensor) => sensor.class === "motion");
  const actuators = body.actuators.filter((actuator) => actuator.simulated);
  const signals = [...actuators.map(actuatorSignal), ...imus.flatMap(motionSignals), ...body.sensors.flatMap(scalarSignals), ...CELL_SIGNALS];
  const plots = signals.map((signal) => new Plot(signal, SECONDS));
  return {
    root: card("signals", "Signals", [element("small", {}, `Last ${SECONDS} s; true values unless marked`)],
      element("div", { class: "plots" }, ...plots.map((plot) => plot.root))),
    update: (state) => plots.forEach((plot, i) => plot.add(state.time, signals[i].read(state))),
  };
}
