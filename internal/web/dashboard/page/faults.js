// Begins, lists and ends faults. The form is made from the kinds that the body can have.
import { button, card, element, options, setText } from "./dom.js";

/** @typedef {import("./api.js").RobotAPI} RobotAPI */

/** @type {Setting} */
const DURATION = { name: "for", doc: "how long it lasts, such as 2s; if empty, until it is ended (a reboot or brownout is brief)", default: "" };
/** Filters that are rarely needed, and so folded away. */
const RARE = ["dir", "type", "burst", "nth", "every"];

/** @param {Setting} setting */
function field({ name, doc, default: usual, choices }) {
  const control = choices
    ? element("select", { name }, element("option", { value: "" }, usual), ...options(choices.filter((choice) => choice !== usual)))
    : element("input", { name, placeholder: usual, autocomplete: "off", spellcheck: "false" });
  return element("label", { title: doc }, name, control);
}

/** @param {FaultKind[]} kinds @param {(yaml: string) => void} onSubmit */
function faultForm(kinds, onSubmit) {
  const kindChoice = element("select", { id: "fault-do" }, ...options(kinds.map((kind) => kind.do)));
  const target = element("select", { id: "fault-on" });
  const doc = element("small");
  const [usual, rare] = [element("div", { class: "fields" }), element("div", { class: "fields" })];
  const filters = element("details", {}, element("summary", {}, "Filters"), rare);
  const form = element("form", {},
    element("div", { class: "fields" }, element("label", {}, "do", kindChoice), element("label", {}, "on", target),
      element("button", { id: "fault-add", class: "primary" }, "Inject")),
    doc, usual, filters);

  function showKind() {
    const kind = kinds[kindChoice.selectedIndex];
    const earlier = target.value;
    target.replaceChildren(...options(kind.on));
    if (kind.on.includes(earlier)) target.value = earlier;
    setText(doc, kind.doc.replaceAll("`", ""));
    const settings = kind.instant ? kind.settings : [...kind.settings, DURATION];
    usual.replaceChildren(...settings.filter(({ name }) => !RARE.includes(name)).map(field));
    rare.replaceChildren(...settings.filter(({ name }) => RARE.includes(name)).map(field));
    filters.hidden = rare.childElementCount === 0;
  }

  kindChoice.addEventListener("change", showKind);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Settings go as typed, so that each is read just as in a scenario.
    const settings = [...new FormData(form)].filter(([, value]) => value !== "").map(([name, value]) => `${name}: ${value}`);
    onSubmit([`on: ${JSON.stringify(target.value)}`, `do: ${kindChoice.value}`, ...settings].join("\n"));
  });
  showKind();
  return form;
}

/** @param {Fault} fault @param {RobotAPI} robotAPI */
function faultRow(fault, robotAPI) {
  const hits = element("small");
  const end = button("End", () => robotAPI.clearFaults(fault.name || fault.do), { title: fault.name ? "End this fault" : `End every ${fault.do} fault` });
  return { hits, root: element("li", { class: "row" }, element("code", {}, fault.fault), hits, end) };
}

/** @param {RobotBody} body @param {RobotAPI} robotAPI @returns {Panel} */
export function faultsPanel(body, robotAPI) {
  const list = element("ul", { id: "fault-list" });
  const endAll = button("End all", () => robotAPI.clearFaults("all"));
  /** @type {Fault[]} */
  let faults = [];
  /** @type {ReturnType<typeof faultRow>[]} */
  let rows = [];
  let serial = 0;

  /** A name of its own lets one fault be ended without the others of its kind. @returns {string} */
  function freshName() {
    const name = `f${++serial}`;
    return faults.some((fault) => fault.name === name) ? freshName() : name;
  }

  const form = faultForm(body.faults.filter((kind) => kind.on.length > 0), (yaml) => robotAPI.addFault(`${yaml}\nname: ${freshName()}`));
  return {
    root: card("faults", "Faults", [endAll], form, list),
    update(state) {
      if (state.faults.length !== faults.length || state.faults.some(({ fault, name }, i) => fault !== faults[i].fault || name !== faults[i].name)) {
        rows = state.faults.map((fault) => faultRow(fault, robotAPI));
        list.replaceChildren(...rows.map((row) => row.root));
      }
      faults = state.faults;
      faults.forEach(({ hits }, i) => setText(rows[i].hits, hits > 0 ? `${hits} hit` : ""));
      endAll.disabled = faults.length === 0;
    },
  };
}
