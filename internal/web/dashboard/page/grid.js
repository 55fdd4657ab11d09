// A tile for each robot. Only what has changed is touched, and the whole grid is one tab stop.
import { card, element, setText } from "./dom.js";
import { fixed, whole } from "./values.js";

const MAX_LABELLED = 96;
const CONDITIONS = { good: "idle", busy: "active", warn: "awaits HELLO_ACK", bad: "faulted or off", down: "no host" };
const HINT = "Point at a robot, or use the arrow keys. Its fill is its charge.";

/** @param {Brief} robot @returns {keyof typeof CONDITIONS} */
function conditionOf(robot) {
  if (robot.faults > 0 || robot.mode === "off") return "bad";
  if (!robot.connected) return "down";
  if (!robot.acknowledged) return "warn";
  return robot.mode === "idle" ? "good" : "busy";
}

class Tile {
  #summary = element("small");
  #look = "";

  /** @param {Brief} robot */
  constructor(robot) {
    this.robot = robot;
    this.root = element("a", { href: `#${new URLSearchParams({ robot: robot.name })}`, tabindex: "-1" }, element("b", {}, robot.name), this.#summary);
  }

  /** @param {Brief} robot */
  update(robot) {
    this.robot = robot;
    const [condition, charge] = [conditionOf(robot), `${fixed(100 * robot.soc, 0)}%`];
    const look = condition + robot.mode + charge;
    if (look === this.#look) return;
    this.#look = look;
    this.root.dataset.tone = condition;
    this.root.ariaLabel = `${robot.name}, ${CONDITIONS[condition]}`;
    this.root.style.setProperty("--charge", charge);
    setText(this.#summary, `${robot.mode} · ${charge}`);
  }

  describe() {
    const { name, mode, soc, speed, faults } = this.robot;
    return `${name} · ${CONDITIONS[conditionOf(this.robot)]} · mode ${mode} · ${fixed(100 * soc, 0)}% · ${fixed(speed, 2)} m/s · faults ${faults}`;
  }
}

/** @param {HTMLElement} grid @param {KeyboardEvent} event */
function moveFocus(grid, event) {
  const links = [...grid.querySelectorAll("a")].filter((link) => !link.hidden);
  const at = links.findIndex((link) => link === event.target);
  const across = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - across, ArrowDown: at + across, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  links[to]?.focus();
}

export function robotGrid() {
  /** @type {Map<string, Tile>} */
  const tiles = new Map();
  /** @type {Tile | undefined} */
  let current;
  const grid = element("div", { id: "grid" });
  const detail = element("p", { class: "detail" }, HINT);
  const filter = element("input", { id: "robot-filter", type: "search", placeholder: "Find by name or state", "aria-label": "Find robots" });
  const legend = Object.entries(CONDITIONS).map(([tone, text]) => ({ tone, text, pill: element("span", { class: "pill", "data-tone": tone }) }));

  function showMatches() {
    const wanted = filter.value.trim().toLowerCase();
    const all = [...tiles.values()];
    const shown = new Set(wanted ? all.filter((tile) => tile.describe().toLowerCase().includes(wanted)) : all);
    const tabStop = current && shown.has(current) ? current : shown.values().next().value;
    for (const tile of all) {
      if (tile.root.hidden === shown.has(tile)) tile.root.hidden = !shown.has(tile);
      const tabIndex = tile === tabStop ? 0 : -1;
      if (tile.root.tabIndex !== tabIndex) tile.root.tabIndex = tabIndex;
    }
    grid.classList.toggle("dense", shown.size > MAX_LABELLED);
    setText(detail, shown.size === 0 ? "No robots to show." : current && shown.has(current) ? current.describe() : HINT);
  }

  /** @param {Event} event */
  function point({ target }) {
    const link = target instanceof Element ? target.closest("a") : null;
    if (!link) return;
    current = [...tiles.values()].find((tile) => tile.root === link);
    showMatches();
  }

  grid.addEventListener("pointerover", point);
  grid.addEventListener("focusin", point);
  grid.addEventListener("keydown", (event) => moveFocus(grid, event));
  filter.addEventListener("input", showMatches);
  return {
    root: card("robots", "Robots", [...legend.map(({ pill }) => pill), filter], detail, grid),
    /** @param {Brief[]} robots */
    update(robots) {
      const names = new Set(robots.map((robot) => robot.name));
      for (const [name, tile] of tiles) {
        if (names.has(name)) continue;
        tile.root.remove();
        tiles.delete(name);
      }
      for (const robot of robots) {
        const tile = tiles.get(robot.name) ?? new Tile(robot);
        if (!tiles.has(robot.name)) grid.append(tile.root);
        tiles.set(robot.name, tile);
        tile.update(robot);
      }
      for (const { tone, text, pill } of legend) setText(pill, `${whole(robots.filter((robot) => conditionOf(robot) === tone).length)} ${text}`);
      showMatches();
    },
  };
}
