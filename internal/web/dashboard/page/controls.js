// What a hand can do to the robot: buttons, the charger, the dock, a knock and a lift.
import { button, card, element, setOn, setText, toggle } from "./dom.js";
import { fixed, flag, number } from "./values.js";

/** @typedef {import("./api.js").RobotAPI} RobotAPI */

const HOLD_AFTER_MS = 250;

/** A click presses it, and a pointer that stays down holds it. @param {string} id @param {RobotAPI} robotAPI */
function pushButton(id, robotAPI) {
  let timer = 0;
  let held = false;
  const control = element("button", { type: "button", "data-press": id }, id);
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
      robotAPI.act({ hold: id });
    }, HOLD_AFTER_MS);
  });
  control.addEventListener("lostpointercapture", () => {
    clearTimeout(timer);
    if (held) robotAPI.act({ release: id });
  });
  return control;
}

/** @param {State} state */
function chargerText(state) {
  return ["fault", "charged", "charging"].find((name) => flag(state, `charger.${name}`)) ?? "on battery";
}

/** @param {RobotBody} body @param {RobotAPI} robotAPI @returns {Panel} */
export function controlsPanel(body, robotAPI) {
  const latches = body.sensors.filter((sensor) => ["button", "touch"].includes(sensor.class)).map(({ id, key }) => ({
    id, key, latch: toggle("Hold", (on) => robotAPI.act(on ? { hold: id } : { release: id }), { "aria-label": `Hold ${id}` }),
  }));
  const charger = toggle("Charger", (on) => robotAPI.act(on ? { plug: "charger" } : { unplug: "charger" }), { id: "charger" });
  const lift = toggle("Lift", (on) => robotAPI.act({ set: { "chassis.lifted": on } }));
  const dock = toggle("Dock", (on) => robotAPI.act({ set: { "chassis.docked": on } }), { title: "Carry it to the dock, or back to its start" });
  dock.hidden = body.world.dock === null;
  const charge = element("progress", { "aria-label": "State of charge" });
  const cell = element("small");
  return {
    root: card("controls", "Controls", [],
      element("div", { class: "row buttons" }, ...latches.map(({ id, latch }) => element("div", { class: "pair" }, pushButton(id, robotAPI), latch))),
      element("div", { class: "row buttons" }, charger, dock, lift, button("Tap", () => robotAPI.act({ tap: "chassis" }))),
      element("div", { class: "row" }, charge, cell)),
    update(state) {
      for (const { key, latch } of latches) setOn(latch, flag(state, `${key}.pressed`));
      setOn(charger, flag(state, "charger.plugged"));
      setOn(dock, flag(state, "chassis.docked"));
      setOn(lift, flag(state, "chassis.lifted"));
      const soc = number(state, "cell.soc");
      charge.value = soc || 0;
      setText(cell, `${fixed(100 * soc, 0)}% · ${fixed(number(state, "cell.temperature"), 1)} °C · ${chargerText(state)}`);
    },
  };
}
