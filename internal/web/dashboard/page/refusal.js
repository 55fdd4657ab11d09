// Says what could not be done, until that is dismissed or put right.
import { byId, setText } from "./dom.js";

const refusal = byId("refusal", HTMLElement);

/** @param {string} text */
export function showRefusal(text) {
  setText(byId("refusal-text", HTMLElement), text);
  refusal.hidden = false;
}

export function hideRefusal() {
  refusal.hidden = true;
}

byId("refusal-close", HTMLElement).addEventListener("click", hideRefusal);
