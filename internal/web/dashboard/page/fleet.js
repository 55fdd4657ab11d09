// The view of the whole fleet.
import { getRobots, getStatus } from "./api.js";
import { showClock } from "./clock.js";
import { card, element, setText } from "./dom.js";
import { robotGrid } from "./grid.js";
import { Plot } from "./plot.js";
import { poll } from "./poll.js";
import { fixed, whole } from "./values.js";

const PERIOD_MS = 1000;
const SECONDS = 60;
const TIMINGS = {
  hello_ack_ms: "HELLO to HELLO_ACK", ping_rtt_ms: "PING round trip", ping_gap_ms: "Between PINGs", recovery_ms: "Recovery", lag_ms: "Simulator lag",
  cpu_burst_ms: "Host CPU burst",
};
const STATISTICS = /** @type {const} */ (["p50", "p95", "p99", "max"]);

/** A title, and a reader of its figure and note. @type {[string, (status: Status, rate: number) => [string, string]][]} */
const HEADLINES = [
  ["Robots", ({ figures }) => [whole(figures.robots), `${whole(figures.acknowledged)} acknowledged${figures.silent ? `, ${whole(figures.silent)} with a silent host` : ""}`]],
  ["Frames a second", ({ achieved }, rate) => [whole(rate), `${whole(achieved)} so far`]],
  ["Dropped", ({ figures, counters }) => [whole(figures.dropped), `${whole(counters.fault_drops)} withheld by faults`]],
  ["Lag, p99", ({ timings }) => (timings.cpu_burst_ms ? ["none", "the clock is virtual"] : [`${fixed(timings.lag_ms?.p99 ?? NaN, 1)} ms`, "how late the simulator ran"])],
  ["Host latency, p99", ({ timings }) => [`${fixed(timings.hello_ack_ms?.p99 ?? NaN, 1)} ms`, "HELLO to HELLO_ACK"]],
  ["Safety stops", ({ counters }) => [whole(counters.safety_stops), `${whole(counters.errs_sent)} ERR · ${whole(counters.nacks_sent)} NACK sent`]],
];

function headlines() {
  const tiles = HEADLINES.map(([title, read]) => ({ title, read, figure: element("b"), note: element("small") }));
  return {
    root: element("div", { class: "headlines" },
      ...tiles.map(({ title, figure, note }) => element("div", { class: "card" }, element("h2", {}, title), figure, note))),
    /** @param {Status} status @param {number} rate */
    update(status, rate) {
      for (const { read, figure, note } of tiles) read(status, rate).forEach((text, i) => setText([figure, note][i], text));
    },
  };
}

function timingTable() {
  const rows = Object.entries(TIMINGS).map(([name, title]) => ({ name, title, cells: STATISTICS.map(() => element("td")) }));
  return {
    root: card("timings", "Timings", [element("small", {}, "ms, over the whole run")], element("table", {},
      element("tr", {}, element("td"), ...STATISTICS.map((name) => element("th", { scope: "col" }, name))),
      ...rows.map(({ title, cells }) => element("tr", {}, element("th", { scope: "row" }, title), ...cells)))),
    /** @param {Status} status */
    update({ timings }) {
      for (const { name, cells } of rows) STATISTICS.forEach((statistic, i) => setText(cells[i], fixed(timings[name]?.[statistic] ?? NaN, 1)));
    },
  };
}

/**
 * Runs until the signal ends it, or a request fails.
 * @param {(title: string, content: HTMLElement) => void} mount @param {AbortSignal} signal
 */
export async function runFleetView(mount, signal) {
  const [figures, timings, grid] = [headlines(), timingTable(), robotGrid()];
  const scale = { unit: "frames/s", decimals: 0, minRange: 10 };
  const rates = new Plot({ ...scale, title: "To hosts", series: [{ name: "intended", colour: "muted", dashed: true }, { name: "achieved", colour: "accent" }] }, SECONDS);
  const drops = new Plot({ ...scale, title: "Drops", series: [{ name: "queues and lag", colour: "orange" }, { name: "faults", colour: "violet" }] }, SECONDS);
  const traffic = card("traffic", "Traffic", [element("small", {}, `Last ${SECONDS} s`)], element("div", { class: "plots" }, rates.root, drops.root));
  /** @type {Status | undefined} */
  let previous;
  await poll(PERIOD_MS, signal, async () => {
    const status = await getStatus(signal);
    const robots = await getRobots(signal);
    if (!previous) mount("All robots", element("div", { class: "fleet" }, figures.root, grid.root, traffic, timings.root));
    const before = previous ?? status;
    /** NaN while no time passes. @param {(status: Status) => number} count */
    const rate = (count) => (status.time > before.time ? Math.max(0, count(status) - count(before)) / (status.time - before.time) : NaN);
    const achieved = rate((s) => s.achieved);
    rates.add(status.time, [rate((s) => s.intended), achieved]);
    drops.add(status.time, [rate((s) => s.figures.dropped), rate((s) => s.counters.fault_drops)]);
    showClock(status);
    figures.update(status, achieved);
    timings.update(status);
    grid.update(robots);
    previous = status;
  });
}
