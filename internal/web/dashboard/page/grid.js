// A tile for each robot. Only what has changed is touched, and the whole grid is one tab stop.
import { conditionsOf } from "./conditions.js";
import { card, element, setText } from "./dom.js";
import { robotFinder } from "./finder.js";
import { fixed, whole } from "./values.js";

const MAX_LABELLED = 96;
const HINT = "Point at a robot, or use the arrow keys.";

class Tile {
  #mark = element("i", { "aria-hidden": "true" });
  #summary = element("small");
  #troubles = element("small", { class: "troubles" });
  #look = "";

  /** @param {Brief} robot */
  constructor(robot) {
    this.robot = robot;
    this.root = element("a", { href: `#${new URLSearchParams({ robot: robot.name })}`, tabindex: "-1" },
      this.#mark, element("b", {}, robot.name), this.#summary, this.#troubles);
  }

  /** @param {Brief} robot */
  update(robot) {
    this.robot = robot;
    const [conditions, charge] = [conditionsOf(robot), `${fixed(100 * robot.soc, 0)}%`];
    const names = conditions.map(({ name }) => name).join(", ");
    const look = names + robot.mode + charge;
    if (look === this.#look) return;
    this.#look = look;
    const troubles = conditions.filter(({ mark }) => mark !== "");
    this.root.dataset.tone = conditions[0].tone;
    this.root.classList.toggle("trouble", troubles.length > 0);
    this.root.ariaLabel = `${robot.name}, ${names}, ${charge}`;
    this.root.style.setProperty("--charge", charge);
    setText(this.#mark, conditions[0].mark);
    setText(this.#summary, `${robot.mode} · ${charge}`);
    setText(this.#troubles, troubles.map(({ name }) => name).join(", "));
  }

  describe() {
    const { name, mode, soc, speed, faults, quiet } = this.robot;
    const conditions = conditionsOf(this.robot).map((condition) => condition.name).join(", ");
    return `${name} · ${conditions} · mode ${mode} · soc ${fixed(100 * soc, 0)}% · speed ${fixed(speed, 2)} m/s · faults ${faults}${quiet ? ` · quiet ${quiet} s` : ""}`;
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

/** @param {string} search The search to begin with. @param {(search: string) => void} onSearch */
export function robotGrid(search, onSearch) {
  /** @type {Map<string, Tile>} */
  const tiles = new Map();
  /** @type {Tile | undefined} */
  let current;
  const grid = element("div", { id: "grid" });
  const detail = element("p", { class: "detail" }, HINT);
  const tally = element("small", { id: "robot-tally" });
  const finder = robotFinder(search, (text) => {
    showMatches();
    onSearch(text);
  });

  function showMatches() {
    const all = [...tiles.values()];
    const shown = new Set(all.filter((tile) => finder.matches(tile.robot)));
    const tabStop = current && shown.has(current) ? current : shown.values().next().value;
    for (const tile of all) {
      if (tile.root.hidden === shown.has(tile)) tile.root.hidden = !shown.has(tile);
      const tabIndex = tile === tabStop ? 0 : -1;
      if (tile.root.tabIndex !== tabIndex) tile.root.tabIndex = tabIndex;
    }
    grid.classList.toggle("dense", shown.size > MAX_LABELLED);
    setText(tally, `${whole(shown.size)} of ${whole(all.length)} shown`);
    setText(detail, shown.size === 0 ? "No robot matches." : current && shown.has(current) ? current.describe() : HINT);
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
  return {
    root: card("robots", "Robots", [tally, finder.box], finder.problem, finder.counts, detail, grid),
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
      finder.update(robots);
      showMatches();
    },
  };
}
