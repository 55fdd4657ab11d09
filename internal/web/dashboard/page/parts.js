// Every part, by board: its true values beside what a host last read.
import { card, element, setText } from "./dom.js";
import { decimalsOf, fixed, isNoTarget, isStale, scaleOf, symbolOf } from "./values.js";

/** @param {Actuator | Sensor} part @param {Quantity} quantity @param {Value} value */
function valueText(part, { unit }, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return "–";
  if (isNoTarget(part, value)) return "no target";
  return fixed(value * scaleOf(unit), decimalsOf(unit));
}

/** @param {number} seconds */
const ageText = (seconds) => (seconds < 100 ? `${fixed(seconds, 1)} s` : `${fixed(seconds / 60, 0)} min`);

/** @param {Actuator | Sensor} part @param {Quantity} quantity @returns {Panel} */
function quantityRow(part, quantity) {
  const { name, unit, reported } = quantity;
  const [truth, read, age] = ["true", "read", "age"].map((column) => element("td", { class: column }));
  const label = name.slice(name.lastIndexOf(".") + 1).replace("_", " ");
  const heading = element("th", { scope: "row" }, label, element("small", {}, unit === "" || unit === label ? "" : ` (${symbolOf(unit)})`));
  const root = element("tr", { "data-value": name }, heading, truth, read, age);
  return {
    root,
    update(state) {
      const last = state.host_read[name];
      setText(truth, valueText(part, quantity, state.values[name]));
      if (!reported) return;
      setText(read, last ? valueText(part, quantity, last.value) : "none");
      setText(age, last ? ageText(last.age) : "");
      root.dataset.read = !last ? "none" : isStale(last) ? "stale" : "fresh";
    },
  };
}

/** @param {Actuator | Sensor} part @returns {Panel} */
function partTile(part) {
  const rows = part.quantities.map((quantity) => quantityRow(part, quantity));
  const [kind, simulated] = "kind" in part ? [part.kind, part.simulated] : [part.role, rows.length > 0];
  const columns = part.quantities.some((quantity) => quantity.reported) ? ["", "true", "host read", "age"] : ["", "true", "", ""];
  const head = element("tr", {}, ...columns.map((column) => element("th", { scope: "col" }, column)));
  const table = element("table", { "aria-label": part.id }, element("thead", {}, head), element("tbody", {}, ...rows.map((row) => row.root)));
  table.hidden = rows.length === 0;
  return {
    root: element("div", { class: "part", "data-part": part.id },
      element("h4", {}, part.id, element("small", {}, simulated ? kind : `${kind}, not simulated`)), table),
    update: (state) => rows.forEach((row) => row.update(state)),
  };
}

/** @param {RobotBody} body @returns {Panel} */
export function partsPanel(body) {
  const parts = [...body.actuators, ...body.sensors];
  const groups = body.boards
    .map(({ id }) => ({ id, tiles: parts.filter((part) => part.board === id).map(partTile) }))
    .filter(({ tiles }) => tiles.length > 0);
  const note = element("small", { id: "read-note" });
  const root = card("parts", "Parts", [note], ...groups.map(({ id, tiles }) =>
    element("div", { "data-board": id }, element("h3", {}, id), element("div", { class: "tiles" }, ...tiles.map((tile) => tile.root)))));
  root.hidden = groups.length === 0;
  return {
    root,
    update(state) {
      setText(note, Object.keys(state.host_read).length > 0
        ? "A host's readings come after noise and faults"
        : `No reading has reached a host since this view began, at ${fixed(state.host_read_since, 1)} s`);
      for (const { tiles } of groups) tiles.forEach((tile) => tile.update(state));
    },
  };
}
