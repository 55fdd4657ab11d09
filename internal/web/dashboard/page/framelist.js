// A robot's frames and events, newest first.
import { button, card, element, isOn, setText, toggle } from "./dom.js";
import { isRefused, lineOf, rowOf } from "./framerow.js";

/** Each group keeps this many, so that a flood in one never pushes a frame out of another. */
const KEPT = 1000;
/** The most rows for each group of periodic frames. Every rare entry is shown. */
const PERIODIC_SHOWN = 150;
const PERIODIC = ["SENSE", "ENC", "PING", "PONG", "CMD_ACTUATOR", "AUDIO_IN", "CMD_AUDIO_PLAY"];

/** @typedef {{entry: Entry, serial: number, withHex?: boolean, text?: string, row?: HTMLElement}} Line */
/** @typedef {Record<"routine" | "troubled" | "rare", Line[]>} Groups Periodic frames are troubled if anything happened to them. */

/** @returns {Groups} */
const noLines = () => ({ routine: [], troubled: [], rare: [] });

/** @param {Entry} entry @returns {keyof Groups} */
function groupOf(entry) {
  // Faults can make stray bytes of every frame.
  if (entry.kind === "bytes" && (entry.sent || entry.fates?.includes("injected"))) return "troubled";
  if (!PERIODIC.includes(entry.type ?? "") || isRefused(entry) || entry.fates?.includes("injected")) return "rare";
  return entry.fates ? "troubled" : "routine";
}

/** Every word must be in the text, and none that begins with a minus. @param {string} text @param {string[]} words */
const matches = (text, words) =>
  words.every((word) => (word.length > 1 && word.startsWith("-") ? !text.includes(word.slice(1)) : text.includes(word)));

/** The panel shows the entries that it is given, and needs no simulator to be read. */
export function frameList() {
  let lines = noLines();
  /** @type {Groups | null} */
  let frozen = null;
  /** @type {Line[]} */
  let shown = [];
  let received = 0;
  const list = element("ol", { id: "frame-list", class: "mono", tabindex: "0", "aria-label": "Frames and events, newest first" });
  const status = element("small", { id: "frame-status" });
  const filter = element("input", { id: "frame-filter", type: "search", placeholder: "Filter: ERR, dropped, -LOG", "aria-label": "Filter frames" });
  const periodic = toggle("Periodic", redraw, { id: "frame-periodic", title: `Also show ${PERIODIC.join(", ")} when nothing happened to them` });
  const hex = toggle("Hex", redraw, { id: "frame-hex" });
  const pause = toggle("Pause", (on) => {
    frozen = on ? { routine: [...lines.routine], troubled: [...lines.troubled], rare: [...lines.rare] } : null;
    redraw();
  }, { id: "frame-pause" });
  const copy = button("Copy", () => void copyShown(), { id: "frame-copy", title: "Copy the rows on show" });
  const clear = button("Clear", () => {
    lines = noLines();
    frozen &&= noLines();
    redraw();
  });

  async function copyShown() {
    try {
      await navigator.clipboard.writeText(shown.map((line) => lineOf(line.entry, isOn(hex))).join("\n"));
    } catch {
      // A page on plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(list);
      document.execCommand("copy");
    }
  }

  /** @param {Line[]} group @param {string[]} words */
  function matching(group, words) {
    const withHex = isOn(hex);
    return group.filter((line) => {
      if (line.withHex !== withHex) Object.assign(line, { withHex, text: undefined, row: undefined });
      return words.length === 0 || matches((line.text ??= lineOf(line.entry, withHex).toLowerCase()), words);
    });
  }

  function redraw() {
    const { routine, troubled, rare } = frozen ?? lines;
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const asked = isOn(periodic) || PERIODIC.some((type) => words.includes(type.toLowerCase()));
    const floods = (asked ? [troubled, routine] : [troubled]).flatMap((group) => matching(group, words).slice(-PERIODIC_SHOWN));
    shown = [...matching(rare, words), ...floods].sort((a, b) => b.serial - a.serial);
    const rows = shown.map((line) => (line.row ??= rowOf(line.entry, isOn(hex))));
    list.classList.toggle("filtered", words.length > 0);
    // Rows that stay are not moved, which keeps the selection and the scroll position.
    const wanted = new Set(/** @type {Element[]} */ (rows));
    for (const row of [...list.children]) if (!wanted.has(row)) row.remove();
    let next = list.firstElementChild;
    for (const row of rows) {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }
  }

  filter.addEventListener("input", redraw);
  return {
    root: card("frames", "Frames", [status, filter, periodic, hex, pause, copy, clear], list),
    /** @param {string} text */
    setStatus: (text) => setText(status, text),
    /** @param {Entry[]} entries Oldest first. */
    add(entries) {
      for (const entry of entries) lines[groupOf(entry)].push({ entry, serial: received++ });
      for (const group of Object.values(lines)) group.splice(0, group.length - KEPT);
      if (entries.length > 0 && !frozen) redraw();
    },
  };
}
