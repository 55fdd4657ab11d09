// The timings of the host and the simulator: a plot of each interval, and a table of the whole run.
import { isAcknowledged } from "./conditions.js";
import { card, element, setText } from "./dom.js";
import { Plot } from "./plot.js";
import { fixed, whole } from "./values.js";

const TIMINGS = {
  ping_gap_ms: "Between PINGs", hello_ack_ms: "HELLO to HELLO_ACK", recovery_ms: "Recovery", ping_rtt_ms: "PING round trip",
  cpu_burst_ms: "Host CPU burst", lag_ms: "Simulator lag",
};
/** A longer interval, in seconds, is one in which the tab was hidden, and is left blank. */
const LONGEST_INTERVAL = 10;
const STATISTICS = /** @type {const} */ (["p50", "p95", "p99", "max"]);
const PLOTTED = /** @type {const} */ ([{ name: "max", colour: "muted", dashed: true }, { name: "p99", colour: "orange" }, { name: "p50", colour: "accent" }]);

/**
 * Draws values as level across their interval, so that one with none beside it can be seen.
 * @param {Plot} plot @param {FleetSample} sample @param {number[]} values
 */
export function addInterval(plot, { from, to }, values) {
  if (to === from) return;
  const known = to - from > LONGEST_INTERVAL ? values.map(() => NaN) : values;
  plot.add(from + (to - from) / 100, known);
  plot.add(to, known);
}

/** @param {string} name @param {string} title @param {number} seconds */
function timingPlot(name, title, seconds) {
  const plot = new Plot({ title, unit: "ms", decimals: 1, minRange: 10, series: [...PLOTTED] }, seconds);
  const waiting = element("small", { class: "waiting" });
  plot.root.dataset.timing = name;
  plot.root.querySelector("figcaption")?.append(waiting);
  return {
    root: plot.root,
    /** @param {FleetSample} sample */
    update(sample) {
      const timing = sample.status.recent.timings[name];
      plot.root.hidden = sample.status.timings[name] === undefined;
      setText(waiting, timing?.unanswered ? `${whole(timing.unanswered)} unanswered` : "");
      addInterval(plot, sample, PLOTTED.map((statistic) => timing?.[statistic.name] ?? NaN));
    },
  };
}

/** @param {number} seconds How far back it shows. */
export function timingHistory(seconds) {
  const series = [{ name: "acknowledged", colour: "good" }, { name: "silent or away", colour: "bad" }];
  const hosts = new Plot({ title: "Hosts", unit: "robots", decimals: 0, minRange: 3, series }, seconds);
  const plots = Object.entries(TIMINGS).map(([name, title]) => timingPlot(name, title, seconds));
  const note = element("small", {}, `Each second of the last ${seconds}, in real time. An unanswered wait counts at its length so far.`);
  return {
    root: card("history", "Timings", [note], element("div", { class: "plots" }, hosts.root, ...plots.map((plot) => plot.root))),
    /** @param {FleetSample} sample */
    update(sample) {
      addInterval(hosts, sample, [sample.robots.filter(isAcknowledged).length, sample.robots.filter((robot) => robot.quiet).length]);
      for (const plot of plots) plot.update(sample);
    },
  };
}

export function timingTable() {
  const rows = Object.entries(TIMINGS).map(([name, title]) => ({ name, title, cells: STATISTICS.map(() => element("td")) }));
  return {
    root: card("timings", "The whole run", [element("small", {}, "ms")], element("table", {},
      element("tr", {}, element("td"), ...STATISTICS.map((name) => element("th", { scope: "col" }, name))),
      ...rows.map(({ title, cells }) => element("tr", {}, element("th", { scope: "row" }, title), ...cells)))),
    /** @param {FleetSample} sample */
    update({ status }) {
      for (const { name, cells } of rows) STATISTICS.forEach((statistic, i) => setText(cells[i], fixed(status.timings[name]?.[statistic] ?? NaN, 1)));
    },
  };
}
