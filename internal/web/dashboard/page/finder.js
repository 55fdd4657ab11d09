// The search box of the fleet, and the counts that write to it.
import { CONDITIONS } from "./conditions.js";
import { button, element, setOn, setText } from "./dom.js";
import { readSearch, SearchError } from "./search.js";
import { whole } from "./values.js";

/** @param {string} text The search to begin with. @param {(text: string) => void} onChange */
export function robotFinder(text, onChange) {
  let search = readSearch("");
  const box = element("input", {
    id: "robot-filter", type: "search", value: text, placeholder: "Find: name, state, soc < 20%", autocomplete: "off", spellcheck: "false",
    "aria-label": "Find robots", "aria-describedby": "search-problem",
  });
  const problem = element("p", { id: "search-problem", class: "problem", role: "status" });
  const counts = CONDITIONS.map((condition) => {
    const figure = element("b");
    const control = button("", () => write(search.asksFor.includes(condition) ? "" : condition.name),
      { class: "count", "data-tone": condition.tone, "data-count": condition.name, title: condition.doc, "aria-pressed": "false" });
    control.append(element("i", { "aria-hidden": "true" }, condition.mark), figure, ` ${condition.name}`);
    control.classList.toggle("trouble", condition.mark !== "");
    return { condition, control, figure };
  });

  function read() {
    try {
      search = readSearch(box.value);
      setText(problem, "");
    } catch (error) {
      if (!(error instanceof SearchError)) throw error;
      search = readSearch("");
      setText(problem, `This search cannot be read, so all robots are shown. ${error.message}`);
    }
    box.ariaInvalid = String(problem.textContent !== "");
    for (const { condition, control } of counts) setOn(control, search.asksFor.includes(condition));
  }

  /** @param {string} newText */
  function write(newText) {
    box.value = newText;
    box.dispatchEvent(new Event("input"));
  }

  box.addEventListener("input", () => {
    read();
    onChange(box.value);
  });
  read();
  return {
    box,
    problem,
    counts: element("div", { class: "counts", role: "group", "aria-label": "Robots in each state" }, ...counts.map(({ control }) => control)),
    /** @param {Brief} robot */
    matches: (robot) => search.matches(robot),
    /** Counts the whole fleet, whatever the search. @param {Brief[]} robots */
    update(robots) {
      for (const { condition, control, figure } of counts) {
        const count = robots.filter(condition.holds).length;
        setText(figure, whole(count));
        control.classList.toggle("none", count === 0);
      }
    },
  };
}
