// Each board with its links: mode, handshake and safety timer.
import { button, card, element, setOn, setPill, setText, toggle } from "./dom.js";
import { fixed, flag } from "./values.js";

/** @typedef {import("./api.js").RobotAPI} RobotAPI */

const SAFETY_MS = 500;

/** @param {Part} link @param {boolean} isToHost @param {RobotAPI} robotAPI @returns {Panel} */
function linkRow({ id, key }, isToHost, robotAPI) {
  const name = `cable-${id}`;
  const handshake = element("span", { class: "pill", "data-link": id });
  const address = element("small", { class: "mono place" });
  const cable = toggle("Unplug", (out) => (out ? robotAPI.addFault({ on: id, do: "disconnect", name }) : robotAPI.clearFaults(name)),
    { "aria-label": `Unplug ${id}` });
  return {
    root: element("div", { class: "row link" }, element("span", {}, id), handshake, cable, address),
    update(state) {
      const unplugged = state.faults.some((fault) => fault.name === name);
      setOn(cable, unplugged);
      if (unplugged) setPill(handshake, "unplugged", "bad");
      else if (!flag(state, `${key}.connected`)) setPill(handshake, "down", "");
      else if (isToHost && state.host_silent) setPill(handshake, `host silent for ${state.host_quiet} s`, "bad");
      else if (isToHost && state.host_quiet > 0) setPill(handshake, `host away for ${state.host_quiet} s`, "warn");
      else if (flag(state, `${key}.acknowledged`)) setPill(handshake, "acknowledged", "good");
      else setPill(handshake, "awaits HELLO_ACK", "warn");
      setText(address, (id === "usb" && (state.pty ?? state.tcp)) || (id === "mqtt" && state.up) || "");
    },
  };
}

/** @param {State["boards"][number]} board */
function stopsText({ stopped, safety_stops: count, last_safety_stop: last }) {
  const when = last === null ? "" : ` at ${fixed(last, 1)} s`;
  if (stopped) return `Safety stop${when}: no CMD_ACTUATOR or PING for ${SAFETY_MS} ms`;
  if (count === 0) return "";
  return count === 1 ? `1 safety stop,${when}` : `${count} safety stops, the last${when}`;
}

/** @param {Board} board @param {number} index @param {Part[]} links @param {RobotAPI} robotAPI @returns {Panel} */
function boardBlock(board, index, links, robotAPI) {
  const mode = element("span", { class: "pill", "data-mode": board.id });
  const timer = element("progress", { max: String(SAFETY_MS), "aria-label": `Safety timer of ${board.id}` });
  const left = element("small", { class: "timer" });
  const rows = links.map((link) => linkRow(link, !board.bus, robotAPI));
  const reboot = button("Reboot", () => robotAPI.addFault({ on: board.id, do: "reboot" }), { "aria-label": `Reboot ${board.id}` });
  const stops = element("p", { class: "stops" });
  const root = element("div", { class: "board", "data-board": board.id },
    element("div", { class: "row link" }, element("h3", {}, board.id), mode, element("small", { class: "address" }, board.firmware), reboot),
    ...rows.map((row) => row.root),
    element("div", { class: "row link" }, element("span", {}, "safety"), timer, left), stops);
  return {
    root,
    update(state) {
      const now = state.boards[index];
      setPill(mode, now.mode, now.mode === "off" ? "bad" : now.mode === "idle" ? "" : "busy");
      timer.value = now.safety_ms ?? 0;
      setText(left, now.safety_ms === null ? "not running" : `${now.safety_ms} ms left`);
      root.classList.toggle("stopped", now.stopped);
      setText(stops, stopsText(now));
      for (const row of rows) row.update(state);
    },
  };
}

/** @param {RobotBody} body @param {RobotAPI} robotAPI @returns {Panel} */
export function boardsPanel(body, robotAPI) {
  const hostLinks = body.transports.map((id) => ({ id, key: id }));
  const blocks = body.boards.map((board, i) => boardBlock(board, i, board.bus ? [board.bus] : hostLinks, robotAPI));
  const summary = element("small");
  return {
    root: card("boards", "Boards", [summary], ...blocks.map((block) => block.root)),
    update(state) {
      setText(summary, `body ${body.name} · safety stops ${state.boards.reduce((sum, board) => sum + board.safety_stops, 0)}`);
      for (const block of blocks) block.update(state);
    },
  };
}
