// The form that begins a fault. It offers only the kinds and settings that the chosen target can have.
import { Refusal } from "./api.js";
import { button, element, options, setText } from "./dom.js";
import { NO_ANSWER } from "./refusal.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */
/** @typedef {{text: string, controls: Control[]}} Mistake */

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

/** Whether it holds a list, a map or quoted text. @param {Control} control */
const isYAML = (control) => /^\s*[[{"']/.test(control.value);

/** Quotes all but YAML and numbers, so that no mark in plain text is taken for YAML. @param {Control} control */
function yamlLine(control) {
  const value = control.value.trim();
  return `${control.name}: ${isYAML(control) || /^-?\d[\w.]*$/.test(value) ? value : JSON.stringify(value)}`;
}

/** Finds the fields that one line of a refusal is about. @param {string} text @param {Control[]} controls @returns {Mistake} */
function mistakeOf(text, controls) {
  // A mistake in one setting may ask for another, as in: like "axis: gyro_z".
  const labelled = controls.filter(({ name }) => text.startsWith(`${name}: `) || text.includes(`like "${name}: `));
  if (labelled.length > 0) return { text, controls: labelled };
  const typed = controls.filter(isYAML);
  if (text.includes("YAML") && typed.length > 0) {
    return { text: `${typed.map(({ name }) => name).join(" or ")}: this cannot be read; check its brackets, commas and quotation marks`, controls: typed };
  }
  return { text, controls: controls.filter(({ name }) => text.includes(`"${name}"`)) };
}

/** Shows mistakes, and marks their fields, until each is edited or all are dismissed. */
function mistakeList() {
  /** @type {Mistake[]} */
  let mistakes = [];
  const text = element("p", { id: "fault-mistakes", class: "problem", role: "alert" });
  const root = element("div", { id: "fault-problem", class: "row", hidden: "" }, text, button("Dismiss", () => show([])));

  /** @param {Mistake[]} next */
  function show(next) {
    for (const control of mistakes.flatMap(({ controls }) => controls)) control.ariaInvalid = null;
    mistakes = next;
    for (const control of mistakes.flatMap(({ controls }) => controls)) {
      control.ariaInvalid = "true";
      control.setAttribute("aria-errormessage", text.id);
      control.closest("details")?.toggleAttribute("open", true);
    }
    root.hidden = mistakes.length === 0;
    setText(text, mistakes.map((mistake) => mistake.text).join("\n"));
  }

  return {
    root,
    show,
    /** @param {Event} event */
    forgetEdited: ({ target }) => show(mistakes.filter(({ controls }) => !controls.some((control) => control === target))),
  };
}

/** @param {FaultKind[]} kinds @param {(yaml: string) => Promise<unknown>} inject It rejects with the refusal. */
export function faultForm(kinds, inject) {
  const target = element("select", { id: "fault-on", name: "on" }, ...options([...new Set(kinds.flatMap((kind) => kind.on))]));
  const kindChoice = element("select", { id: "fault-do", name: "do" });
  const doc = element("small");
  const [usual, rare] = [element("div", { class: "fields" }), element("div", { class: "fields" })];
  const filters = element("details", {}, element("summary", {}, "Filters"), rare);
  const mistakes = mistakeList();
  const form = element("form", {},
    element("div", { class: "fields" }, element("label", {}, "on", target), element("label", {}, "do", kindChoice),
      element("button", { id: "fault-add", class: "primary" }, "Inject")),
    doc, usual, filters, mistakes.root);
  let shownFields = "";
  let sending = false;

  function showSettings() {
    const kind = kinds.find((other) => other.do === kindChoice.value) ?? kinds[0];
    const settings = [...kind.settings.filter((setting) => !setting.not_on?.includes(target.value)), ...(kind.instant ? [] : [DURATION])];
    mistakes.show([]);
    // What has been typed stays, if another target takes the same settings.
    const fields = [kind.do, ...settings.map(({ name }) => name)].join();
    if (fields === shownFields) return;
    shownFields = fields;
    setText(doc, kind.doc.replaceAll("`", ""));
    usual.replaceChildren(...settings.filter(({ name }) => !RARE.includes(name)).map(field));
    rare.replaceChildren(...settings.filter(({ name }) => RARE.includes(name)).map(field));
    filters.hidden = rare.childElementCount === 0;
  }

  function showKinds() {
    const [earlier, names] = [kindChoice.value, kinds.filter((kind) => kind.on.includes(target.value)).map((kind) => kind.do)];
    kindChoice.replaceChildren(...options(names));
    if (names.includes(earlier)) kindChoice.value = earlier;
    showSettings();
  }

  async function submit() {
    const controls = [...form.querySelectorAll("select"), ...form.querySelectorAll("input")];
    try {
      await inject(controls.filter((control) => control.value.trim() !== "").map(yamlLine).join("\n"));
      mistakes.show([]);
    } catch (error) {
      const lines = error instanceof Refusal ? error.message.split("\n") : [NO_ANSWER];
      const found = lines.map((line) => mistakeOf(line, controls));
      mistakes.show(found);
      found[0].controls[0]?.focus();
    }
  }

  target.addEventListener("change", showKinds);
  kindChoice.addEventListener("change", showSettings);
  form.addEventListener("input", mistakes.forgetEdited);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    void submit().finally(() => (sending = false));
  });
  showKinds();
  return form;
}
