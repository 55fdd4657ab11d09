// The simulated clock in the top bar, with pause, step and resume.
import { command } from "./api.js";
import { byId, setPill, setText } from "./dom.js";

const group = byId("clock", HTMLFieldSetElement);
const pace = byId("pace", HTMLElement);
const pause = byId("pause", HTMLButtonElement);
const step = byId("step", HTMLButtonElement);
let paused = false;

/** @param {Clock} clock */
export function showClock(clock) {
  paused = clock.paused;
  group.disabled = false;
  setPill(pace, paused ? "Paused" : "Running", paused ? "warn" : "good");
  setText(pause, paused ? "Resume" : "Pause");
  setText(byId("time", HTMLElement), `${clock.time.toFixed(2)} s`);
}

/** @param {string} reason */
export function showNoClock(reason) {
  group.disabled = true;
  setPill(pace, reason, "bad");
}

pause.addEventListener("click", () => command("POST", paused ? "resume" : "pause"));
step.addEventListener("click", () => command("POST", "step", { for: byId("step-length", HTMLSelectElement).value }));

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "p") pause.click();
  if (event.key === "s") step.click();
});
