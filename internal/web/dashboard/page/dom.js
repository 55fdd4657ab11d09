// Builds elements. Strings only ever become text nodes.

/**
 * Makes a double click, or an Enter that is held down, act once. The second click may even land on another
 * button, which has moved under the pointer. A button with `data-repeats` takes every click.
 * @param {Event} event
 */
function ignoreRepeat(event) {
  const isKey = event instanceof KeyboardEvent;
  const repeated = isKey ? event.repeat && event.key === "Enter" : event instanceof MouseEvent && event.detail > 1;
  const control = event.target instanceof Element ? event.target.closest(isKey ? "button, input, select" : "button") : null;
  if (!repeated || !control || control.hasAttribute("data-repeats")) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const type of ["click", "keydown"]) addEventListener(type, ignoreRepeat, { capture: true });

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Finds an element of index.html.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks #${id}`);
  return found;
}

/** Leaves unchanged text alone, so that it can be selected. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {HTMLElement} pill @param {string} text @param {"" | "good" | "warn" | "bad" | "busy"} tone */
export function setPill(pill, text, tone) {
  setText(pill, text);
  if (pill.dataset.tone !== tone) pill.dataset.tone = tone;
}

/** @param {string} id @param {string} title @param {Node[]} tools @param {Node[]} content */
export function card(id, title, tools, ...content) {
  return element("section", { id, class: "card", "aria-label": title }, element("header", {}, element("h2", {}, title), ...tools), ...content);
}

/** @param {string} label @param {() => void} onClick @param {Record<string, string>} attributes */
export function button(label, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

/** @param {HTMLElement} control */
export const isOn = (control) => control.ariaPressed === "true";

/** @param {HTMLElement} control @param {boolean} on */
export function setOn(control, on) {
  if (isOn(control) !== on) control.ariaPressed = String(on);
}

/** A button that stays down. @param {string} label @param {(on: boolean) => void} onChange @param {Record<string, string>} attributes */
export function toggle(label, onChange, attributes = {}) {
  const made = button(label, () => {
    setOn(made, !isOn(made));
    onChange(isOn(made));
  }, { "aria-pressed": "false", ...attributes });
  return made;
}

/** @param {string[]} names */
export const options = (names) => names.map((name) => element("option", {}, name));
