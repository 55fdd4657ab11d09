// A robot's frames and events, newest first.
import { readEvents, Refusal } from "./api.js";
import { button, card, element, isOn, setText, toggle } from "./dom.js";
import { poll } from "./poll.js";

const KEPT = 1000;
const SHOWN = 150;
const REDRAW_MS = 200;
const RECONNECT_MS = 1000;
/** These are kept apart, so that their flood does not push out a rare frame. */
const PERIODIC = ["SENSE", "ENC", "PING", "PONG", "CMD_ACTUATOR", "AUDIO_IN", "CMD_AUDIO_PLAY"];

/** @typedef {Entry & {serial: number, row?: HTMLElement}} Line */

/** @param {Entry} entry */
const directionOf = (entry) => (entry.dir === "to_host" ? "→ host" : entry.dir === "to_board" ? "→ board" : "event");

/** @param {Entry} entry */
function rowOf(entry) {
  const detail = element("div", {}, entry.text);
  if (entry.why) detail.append(element("div", { class: "why" }, `Why: ${entry.why}`));
  if (entry.kind === "frame") detail.append(element("div", { class: "hex" }, entry.hex ?? "The bytes are withheld: they may hold a secret."));
  return element("li", { class: entry.why ? "refused" : entry.dir ?? "event" },
    element("span", {}, entry.time.toFixed(3)), element("span", {}, entry.link || entry.board || ""),
    element("span", { class: "direction" }, directionOf(entry)), detail);
}

/** Every word must be in the entry, and none that begins with a minus. @param {Entry} entry @param {string[]} words */
function matches(entry, words) {
  const text = [entry.kind, entry.link, entry.board, entry.dir, entry.text, entry.why].join(" ").toLowerCase();
  return words.every((word) => (word.length > 1 && word.startsWith("-") ? !text.includes(word.slice(1)) : text.includes(word)));
}

/** @param {string} name The robot's. @param {AbortSignal} signal */
export function inspector(name, signal) {
  /** @type {{periodic: Line[], rare: Line[]}} */
  let lines = { periodic: [], rare: [] };
  /** @type {typeof lines | null} */
  let frozen = null;
  let received = 0;
  const list = element("ol", { id: "frame-list", class: "mono", tabindex: "0", "aria-label": "Frames and events, newest first" });
  const status = element("small", { id: "frame-status" });
  const filter = element("input", { id: "frame-filter", type: "search", placeholder: "Filter: ERR, usb, -LOG", "aria-label": "Filter frames" });
  const periodic = toggle("Periodic", redraw, { id: "frame-periodic", title: `Show ${PERIODIC.join(", ")}` });
  const hex = toggle("Hex", (on) => list.classList.toggle("with-hex", on), { id: "frame-hex" });
  const pause = toggle("Pause", (on) => {
    frozen = on ? { periodic: [...lines.periodic], rare: [...lines.rare] } : null;
    redraw();
  }, { id: "frame-pause" });
  const clear = button("Clear", () => {
    lines = { periodic: [], rare: [] };
    frozen &&= { periodic: [], rare: [] };
    redraw();
  });

  function redraw() {
    const source = frozen ?? lines;
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const asked = isOn(periodic) || PERIODIC.some((type) => words.includes(type.toLowerCase()));
    const rows = [...source.rare, ...(asked ? source.periodic : [])].filter((line) => matches(line, words))
      .sort((a, b) => b.serial - a.serial).slice(0, SHOWN).map((line) => (line.row ??= rowOf(line)));
    // Rows that stay are not moved, which keeps the selection and the scroll position.
    const wanted = new Set(/** @type {Element[]} */ (rows));
    for (const row of [...list.children]) if (!wanted.has(row)) row.remove();
    rows.forEach((row, i) => {
      if (list.children[i] !== row) list.insertBefore(row, list.children[i] ?? null);
    });
  }

  /** @param {Entry} entry */
  function keep(entry) {
    const kept = PERIODIC.includes(entry.type ?? "") ? lines.periodic : lines.rare;
    if (kept.push({ ...entry, serial: received++ }) > KEPT) kept.shift();
  }

  async function listen() {
    const hidden = new AbortController();
    document.addEventListener("visibilitychange", () => hidden.abort(), { signal: hidden.signal });
    try {
      await readEvents(name, AbortSignal.any([signal, hidden.signal]), () => setText(status, "Listening"), keep);
      setText(status, "Not listening");
    } catch (error) {
      setText(status, error instanceof Refusal ? error.message : "Not listening");
    } finally {
      hidden.abort();
    }
  }

  filter.addEventListener("input", redraw);
  return {
    root: card("frames", "Frames", [status, filter, periodic, hex, pause, clear], list),
    run: () => Promise.all([poll(RECONNECT_MS, signal, listen), poll(REDRAW_MS, signal, async () => redraw())]),
  };
}
