// The simulated clock in the top bar, with pause, step and resume.
import { commandNow } from "./api.js";
import { byId, setPill, setText } from "./dom.js";

const group = byId("clock", HTMLFieldSetElement);
const pace = byId("pace", HTMLElement);
const pause = byId("pause", HTMLButtonElement);
const step = byId("step", HTMLButtonElement);
let paused = false;

/** The changes to the clock that are not yet answered. Only the first has been sent. @type {{path: string, content?: object}[]} */
const changes = [];

/** @param {Clock} clock */
export function showClock(clock) {
  // A poll may be older than a change on its way.
  showPaused(changes.length > 0 ? paused : clock.paused);
  group.disabled = false;
  setText(byId("time", HTMLElement), `${clock.time.toFixed(2)} s`);
}

/** @param {boolean} isPaused */
function showPaused(isPaused) {
  paused = isPaused;
  const stepping = paused && changes.at(-1)?.path === "step";
  setPill(pace, stepping ? "Stepping" : paused ? "Paused" : "Running", paused ? "warn" : "good");
  setText(pause, paused ? "Resume" : "Pause");
}

/** @param {string} reason */
export function showNoClock(reason) {
  group.disabled = true;
  setPill(pace, reason, "bad");
}

/** Sends changes one at a time, so that steps add up. @param {string} path @param {object} [content] */
async function change(path, content) {
  changes.push({ path, content });
  showPaused(path !== "resume");
  if (changes.length > 1) return;
  for (; changes.length > 0; changes.shift()) await commandNow("POST", changes[0].path, changes[0].content);
  if (!group.disabled) showPaused(paused);
}

pause.addEventListener("click", () => {
  const path = paused ? "resume" : "pause";
  // Steps that wait are dropped, and the one under way is cut short. The change is
  // queued as well, in case it reaches the simulator before that step does.
  changes.splice(1);
  if (changes[0]?.path === "step") void commandNow("POST", path);
  void change(path);
});
step.toggleAttribute("data-repeats", true);
step.addEventListener("click", () => change("step", { for: byId("step-length", HTMLSelectElement).value }));

/** Whether a letter means something to the element that has the focus. @param {EventTarget | null} target @param {string} letter */
function takesLetter(target, letter) {
  if (target instanceof HTMLSelectElement) return [...target.options].some((option) => option.text.toLowerCase().startsWith(letter));
  return target instanceof Element && (target.matches(":read-write") || target.closest("dialog") !== null);
}

addEventListener("keydown", (event) => {
  const letter = event.key?.toLowerCase(); // a browser that fills in a form sends no key
  const control = letter === "p" ? pause : letter === "s" ? step : null;
  if (!control || event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey || event.altKey || takesLetter(event.target, letter)) return;
  event.preventDefault();
  control.click();
});
