// The choice of light or dark, and its colours for canvases.
import { byId, element } from "./dom.js";

const KEY = "isaac-sim-theme";
const choice = byId("theme", HTMLSelectElement);
const probe = document.body.appendChild(element("span", { hidden: "" }));
/** @type {Map<string, string>} */
const resolved = new Map();

/** @param {string} name A custom property of base.css, without its dashes. */
export function colour(name) {
  let value = resolved.get(name);
  if (value === undefined) {
    probe.style.color = `var(--${name})`;
    value = getComputedStyle(probe).color;
    resolved.set(name, value);
  }
  return value;
}

function apply() {
  document.documentElement.style.colorScheme = choice.value;
  resolved.clear();
}

choice.value = localStorage.getItem(KEY) ?? choice.value;
choice.addEventListener("change", () => {
  localStorage.setItem(KEY, choice.value);
  apply();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", apply);
apply();
