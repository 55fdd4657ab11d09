// Drives a robot that has no host: keys and a pad for the wheels, and a slider for each other actuator.
import { button, card, element, setPill, setText } from "./dom.js";
import { whenLeft } from "./lease.js";
import { flag } from "./values.js";

/** Shares of a wheel's greatest command. */
const [SPEED, TURN] = [0.6, 0.3];
const WAYS = [
  { name: "Forward", sign: "▲", codes: ["ArrowUp", "KeyW"], left: SPEED, right: SPEED },
  { name: "Turn left", sign: "◀", codes: ["ArrowLeft", "KeyA"], left: -TURN, right: TURN },
  { name: "Reverse", sign: "▼", codes: ["ArrowDown", "KeyS"], left: -SPEED, right: -SPEED },
  { name: "Turn right", sign: "▶", codes: ["ArrowRight", "KeyD"], left: TURN, right: -TURN },
];
/** @type {Record<string, string | undefined>} */
const UNITS = { dc_motor: "‰", servo: "µs", stepper: "steps/s" };

/** @typedef {(typeof WAYS)[number]} Way */

/** Its command is 0, which lets a servo go limp, until it is moved. @param {Actuator} actuator @param {() => void} onMove */
function slider({ id, kind, min, max }, onMove) {
  const input = element("input", { type: "range", min: String(min), max: String(max), "data-drive": id });
  const shown = element("small");
  let command = 0;
  /** @param {number} value */
  function set(value) {
    command = value;
    setText(shown, value === 0 ? "off" : `${value} ${UNITS[kind] ?? ""}`);
  }
  function reset() {
    input.valueAsNumber = min > 0 ? (min + max) / 2 : 0;
    set(0);
  }
  input.addEventListener("input", () => {
    set(input.valueAsNumber);
    onMove();
  });
  reset();
  return { id, root: element("label", { class: "slider" }, element("span", {}, id), shown, input), command: () => command, reset };
}

/** @param {Way} way @param {(source: string, way?: Way) => void} steer Is given no way when the button is let go. */
function padButton(way, steer) {
  const control = element("button", { type: "button", "aria-label": way.name, title: way.name, "data-repeats": "" }, way.sign);
  control.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || control.matches(":disabled")) return;
    control.setPointerCapture(event.pointerId);
    steer(way.name, way);
  });
  control.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && steer(way.name, way));
  for (const type of ["lostpointercapture", "keyup", "blur"]) control.addEventListener(type, () => steer(way.name));
  return control;
}

/** Why the robot cannot be driven by hand, or "". @param {RobotBody} body @param {State} state */
function obstacleOf(body, state) {
  if (body.in_scenario) return "A scenario is judging the host, so only the host may drive.";
  if (flag(state, "manual.allowed")) return "";
  return flag(state, "connected") ? "A host is attached, and only it may drive." : "No link that carries commands is open.";
}

/** @param {RobotBody} body @param {import("./lease.js").Lease} lease @param {AbortSignal} signal @returns {Panel} */
export function drivePanel(body, lease, signal) {
  /** The ways that are asked for, by the key or button that is down. @type {Map<string, Way>} */
  const held = new Map();
  let paused = false;
  let isInUse = false;
  const sliders = body.actuators.filter((actuator) => !actuator.wheel && actuator.min < actuator.max).map((actuator) => slider(actuator, send));
  const pad = element("div", { class: "pad" }, ...WAYS.map((way) => padButton(way, steer)));
  pad.hidden = !body.wheeled;
  const controls = element("fieldset", {}, pad, element("div", { class: "sliders" }, ...sliders.map(({ root }) => root)));
  const [status, hint] = [element("span", { class: "pill" }), element("small", { id: "drive-hint" })];
  const stopButton = button("Stop", stop, { id: "drive-stop" });
  const root = card("drive", "Drive", [status, stopButton], controls, hint);
  root.hidden = !body.wheeled && sliders.length === 0;

  function send() {
    const ways = [...new Set(held.values())];
    const commands = sliders.map(({ id, command }) => /** @type {const} */ ([id, command()]));
    for (const { id, wheel, min, max } of body.actuators) {
      if (wheel) commands.push([id, Math.max(min, Math.round(max * ways.reduce((sum, way) => sum + way[wheel], 0)))]);
    }
    if (commands.some(([, command]) => command !== 0)) lease.keep(Object.fromEntries(commands));
    else lease.end();
  }

  /** @param {string} source @param {Way} [way] */
  function steer(source, way) {
    if (way) held.set(source, way);
    if (way || held.delete(source)) send();
  }

  function stop() {
    held.clear();
    for (const { reset } of sliders) reset();
    lease.end();
  }

  /** The keys also scroll, and S steps the clock, so they drive only where that is plainly meant. @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const way = WAYS.find(({ codes }) => codes.includes(event.code));
    const inputs = event.code.startsWith("Arrow") ? "input" : "input:not([type=range])";
    const isTyping = event.target instanceof Element && event.target.closest(`${inputs}, select, textarea, dialog, #frames`) !== null;
    if (!way || !body.wheeled || controls.disabled || paused || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (root.getBoundingClientRect().bottom < 0 || (event.code === "KeyS" && !isInUse)) return;
    event.preventDefault();
    event.stopPropagation();
    isInUse = true;
    if (!event.repeat) steer(event.code, way);
  }

  root.addEventListener("pointerdown", () => (isInUse = true));
  addEventListener("keydown", onKeyDown, { signal, capture: true });
  addEventListener("keyup", (event) => steer(event.code), { signal });
  whenLeft(signal, stop);
  return {
    root,
    update(state) {
      const obstacle = obstacleOf(body, state);
      paused = state.paused;
      if (obstacle) stop();
      controls.disabled = obstacle !== "";
      stopButton.disabled = !lease.isKept;
      setPill(status, flag(state, "manual.driving") ? "driven by hand" : "", "busy");
      if (obstacle) setText(hint, obstacle);
      else if (state.paused) setText(hint, "The clock is paused, so nothing moves.");
      else setText(hint, `No host is attached. ${body.wheeled ? "Hold the arrow keys, or click here for WASD." : "Move a slider to drive."}`);
    },
  };
}
