// How one frame, event or gap reads in the list.
import { element } from "./dom.js";

/** @param {Entry} entry */
export const isRefused = (entry) => entry.fates?.includes("refused") ?? false;

/** @param {Entry} entry */
function directionOf(entry) {
  if (entry.dir) return entry.dir === "to_host" ? "→ host" : "→ board";
  return entry.kind === "dropped" ? "gap" : "event";
}

/** @param {Entry} entry */
function hexOf(entry) {
  if (!entry.dir || entry.hex) return entry.hex ?? "";
  return entry.header ? `${entry.header} … The rest is withheld: it may hold a secret.` : "The bytes are withheld: they may be part of a secret.";
}

/**
 * All the text of a row, by the class of its element. The row, the filter and a copy are all made from it.
 * @param {Entry} entry @param {boolean} withHex
 */
function textsOf(entry, withHex) {
  return {
    columns: Object.entries({ time: entry.time.toFixed(3), source: entry.link || entry.board || "", direction: directionOf(entry) }),
    lines: Object.entries({
      text: entry.text,
      outcome: entry.outcome ?? "",
      sent: entry.sent ? `Sent as ${entry.sent}` : "",
      why: entry.why ? `Why: ${entry.why}` : "",
      hex: withHex ? hexOf(entry) : "",
    }).filter(([, text]) => text),
  };
}

/** @param {Entry} entry @param {boolean} withHex */
export function lineOf(entry, withHex) {
  const { columns, lines } = textsOf(entry, withHex);
  return [...columns, ...lines].map(([, text]) => text).filter(Boolean).join("  ");
}

/** @param {Entry} entry @param {boolean} withHex */
export function rowOf(entry, withHex) {
  const { columns, lines } = textsOf(entry, withHex);
  const row = element("li", { class: entry.dir ?? directionOf(entry) },
    ...columns.map(([name, text]) => element("span", { class: name }, text)),
    element("div", {}, ...lines.map(([name, text]) => element("div", { class: name }, text))));
  if (entry.why || isRefused(entry)) row.dataset.tone = "bad";
  else if (entry.fates) row.dataset.tone = "warn";
  return row;
}
