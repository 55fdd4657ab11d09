// What a hand can do to the robot: buttons, the charger, the dock, a knock and a lift.
import { button, card, element, setOn, setPill, setText, toggle } from "./dom.js";
import { whenLeft } from "./lease.js";
import { fixed, flag, number } from "./values.js";

/** @typedef {import("./api.js").RobotAPI} RobotAPI */
/** @typedef {import("./lease.js").Lease} Lease */

const HOLD_AFTER_MS = 250;

/** @type {Record<string, [string, "good" | "warn" | "bad"] | undefined>} */
const PAIRING = {
  WAITING: ["A host asks to pair. Press talk to sign, or a or b to reject.", "warn"],
  SIGNED: ["Pairing was signed", "good"],
  REJECTED: ["Pairing was rejected", "bad"],
  TIMEOUT: ["Pairing timed out, with no button pressed", "bad"],
  BUSY: ["Pairing was refused, since the microphone was on", "bad"],
  NO_IDENTITY: ["Pairing failed, since the board could not use its identity", "bad"],
};

/**
 * A click presses it, and a pointer that stays down holds it.
 * @param {string} id @param {RobotAPI} robotAPI @param {Lease} hold @param {AbortSignal} signal
 */
function pushButton(id, robotAPI, hold, signal) {
  let timer = 0;
  let held = false;
  const control = element("button", { type: "button", "data-press": id, "data-repeats": "" }, id);
  function letGo() {
    clearTimeout(timer);
    hold.end();
  }
  control.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard || !held) robotAPI.act({ press: id });
  });
  control.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    control.setPointerCapture(event.pointerId);
    held = false;
    timer = setTimeout(() => {
      held = true;
      hold.keep();
    }, HOLD_AFTER_MS);
  });
  control.addEventListener("lostpointercapture", letGo);
  whenLeft(signal, letGo);
  return control;
}

/** @param {HTMLElement} notice @param {State["pairing"]} pairing */
function showPairing(notice, pairing) {
  const [text, tone] = PAIRING[pairing?.status ?? ""] ?? ["", ""];
  setPill(notice, typeof pairing?.ended === "number" ? `${text}, at ${fixed(pairing.ended, 1)} s.` : text, tone);
}

/** @param {State} state */
function chargerText(state) {
  return ["fault", "charged", "charging"].find((name) => flag(state, `charger.${name}`)) ?? "on battery";
}

/** @param {RobotBody} body @param {RobotAPI} robotAPI @param {(button: string) => Lease} holdOf @param {AbortSignal} signal @returns {Panel} */
export function controlsPanel(body, robotAPI, holdOf, signal) {
  const latches = body.sensors.filter((sensor) => ["button", "touch"].includes(sensor.class)).map(({ id, key }) => ({
    id, key, latch: toggle("Hold", (on) => robotAPI.act(on ? { hold: id } : { release: id }), { "aria-label": `Hold ${id}` }),
  }));
  const charger = toggle("Charger", (on) => robotAPI.act(on ? { plug: "charger" } : { unplug: "charger" }), { id: "charger" });
  const lift = toggle("Lift", (on) => robotAPI.act({ set: { "chassis.lifted": on } }));
  const dock = toggle("Dock", (on) => robotAPI.act({ set: { "chassis.docked": on } }), { title: "Carry it to the dock, or back to its start" });
  dock.hidden = body.world.dock === null;
  const charge = element("progress", { "aria-label": "State of charge" });
  const pairing = element("p", { id: "pairing", role: "status" });
  const cell = element("small");
  return {
    root: card("controls", "Controls", [], pairing,
      element("div", { class: "pairs" }, ...latches.map(({ id, latch }) => element("div", { class: "pair" }, pushButton(id, robotAPI, holdOf(id), signal), latch))),
      element("div", { class: "row buttons" }, charger, dock, lift, button("Tap", () => robotAPI.act({ tap: "chassis" }), { "data-repeats": "" })),
      element("div", { class: "row" }, charge, cell)),
    update(state) {
      for (const { key, latch } of latches) {
        setOn(latch, flag(state, `${key}.pressed`));
        setText(latch, flag(state, `${key}.pressed`) ? "Held" : "Hold");
      }
      showPairing(pairing, state.pairing);
      setOn(charger, flag(state, "charger.plugged"));
      setOn(dock, flag(state, "chassis.docked"));
      setOn(lift, flag(state, "chassis.lifted"));
      const soc = number(state, "cell.soc");
      charge.value = soc || 0;
      setText(cell, `${fixed(100 * soc, 0)}% · ${fixed(number(state, "cell.temperature"), 1)} °C · ${chargerText(state)}`);
    },
  };
}
