// The view of the whole fleet.
import { getRobots, getStatus } from "./api.js";
import { showClock } from "./clock.js";
import { isAcknowledged } from "./conditions.js";
import { card, element, setText } from "./dom.js";
import { robotGrid } from "./grid.js";
import { Plot } from "./plot.js";
import { poll } from "./poll.js";
import { addInterval, timingHistory, timingTable } from "./timings.js";
import { fixed, whole } from "./values.js";

const PERIOD_MS = 1000;
const SECONDS = 60;

/** @param {number | undefined} ms */
const timeText = (ms) => (ms === undefined ? "–" : ms < 1000 ? `${fixed(ms, 1)} ms` : `${fixed(ms / 1000, 1)} s`);

/** @typedef {{title: string, figure: string, note: string, alarm?: boolean}} Headline */

/** A silent host takes the place of its timing, which the robots that it still serves could make look good. @param {FleetSample} sample @returns {Headline} */
function hostHeadline({ robots, status }) {
  const [silent, quiet] = [robots.filter((robot) => robot.silent), robots.filter((robot) => robot.quiet)];
  if (silent.length === 0) {
    const note = quiet.length > 0 ? `${whole(quiet.length)} with the host away` : "in the last second";
    return { title: "Between PINGs, p99", figure: timeText(status.recent.timings.ping_gap_ms?.p99), note };
  }
  const longest = silent.reduce((most, robot) => Math.max(most, robot.quiet ?? 0), 0);
  return { title: "Host silent", figure: whole(silent.length), note: `${silent.length === 1 ? "robot, for" : "robots, for up to"} ${whole(longest)} s`, alarm: true };
}

/** @type {((sample: FleetSample) => Headline)[]} */
const HEADLINES = [
  ({ robots }) => ({ title: "Robots", figure: whole(robots.length), note: `${whole(robots.filter(isAcknowledged).length)} acknowledged` }),
  hostHeadline,
  ({ status, rate }) => ({ title: "Frames a second", figure: whole(rate((s) => s.achieved)), note: `${whole(status.achieved)} so far` }),
  ({ status }) => ({ title: "Dropped", figure: whole(status.figures.dropped), note: `${whole(status.counters.fault_drops)} withheld by faults` }),
  ({ status, pace }) => (status.virtual
    ? { title: "Virtual clock", figure: `${fixed(pace, 1)}×`, note: "real time" }
    : { title: "Simulator lag, p99", figure: timeText(status.recent.timings.lag_ms?.p99), note: "in the last second" }),
  ({ status: { counters } }) => ({ title: "Safety stops so far", figure: whole(counters.safety_stops), note: `${whole(counters.errs_sent)} ERR · ${whole(counters.nacks_sent)} NACK sent` }),
];

function headlines() {
  const tiles = HEADLINES.map((read) => {
    const parts = [element("h2"), element("b"), element("small")];
    return { read, parts, root: element("div", { class: "card" }, ...parts) };
  });
  return {
    root: element("div", { class: "headlines" }, ...tiles.map(({ root }) => root)),
    /** @param {FleetSample} sample */
    update(sample) {
      for (const { read, parts, root } of tiles) {
        const { title, figure, note, alarm = false } = read(sample);
        [title, figure, note].forEach((text, i) => setText(parts[i], text));
        root.classList.toggle("alarm", alarm);
      }
    },
  };
}

function traffic() {
  const scale = { unit: "frames a simulated second", decimals: 0, minRange: 10 };
  const rates = new Plot({ ...scale, title: "To hosts", series: [{ name: "intended", colour: "muted", dashed: true }, { name: "achieved", colour: "accent" }] }, SECONDS);
  const drops = new Plot({ ...scale, title: "Drops", series: [{ name: "queues and lag", colour: "orange" }, { name: "faults", colour: "violet" }] }, SECONDS);
  return {
    root: card("traffic", "Traffic", [element("small", {}, `Last ${SECONDS} s`)], element("div", { class: "plots" }, rates.root, drops.root)),
    /** @param {FleetSample} sample */
    update(sample) {
      addInterval(rates, sample, [sample.rate((s) => s.intended), sample.rate((s) => s.achieved)]);
      addInterval(drops, sample, [sample.rate((s) => s.figures.dropped), sample.rate((s) => s.counters.fault_drops)]);
    },
  };
}

/** Keeps the search in the address, with no new entry in the history, so that Back and a reload bring it back. @param {string} find */
function keepSearch(find) {
  history.replaceState(null, "", find === "" ? "#fleet" : `#fleet&${new URLSearchParams({ find })}`);
}

/**
 * Runs until the signal ends it, or a request fails.
 * @param {(title: string, content: HTMLElement) => void} mount @param {AbortSignal} signal
 */
export async function runFleetView(mount, signal) {
  const grid = robotGrid(new URLSearchParams(location.hash.slice(1)).get("find") ?? "", keepSearch);
  const [figures, ...charts] = [headlines(), timingHistory(SECONDS), traffic(), timingTable()];
  /** @type {{status: Status, at: number, to: number} | undefined} */
  let previous;
  await poll(PERIOD_MS, signal, async () => {
    const status = await getStatus(signal);
    const at = performance.now() / 1000;
    showClock(status);
    const robots = await getRobots(signal);
    if (!previous) mount("All robots", element("div", { class: "fleet" }, figures.root, grid.root, ...charts.map((chart) => chart.root)));
    const before = previous ?? { status, at, to: 0 };
    const passed = status.time - before.status.time;
    // Plots are in real time, since a virtual clock may cross a whole plot between two polls.
    const to = before.to + (passed > 0 ? at - before.at : 0);
    /** @type {FleetSample} */
    const sample = {
      status, robots, from: before.to, to, pace: passed / (at - before.at),
      rate: (count) => (passed > 0 ? Math.max(0, count(status) - count(before.status)) / passed : NaN),
    };
    grid.update(robots);
    for (const panel of [figures, ...charts]) panel.update(sample);
    previous = { status, at, to };
  });
}
