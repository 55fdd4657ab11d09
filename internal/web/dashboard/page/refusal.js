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

export const NO_ANSWER = "The simulator did not answer.";

/** Withdraws NO_ANSWER, and leaves any other refusal. */
export function hideNoAnswer() {
  if (byId("refusal-text", HTMLElement).textContent === NO_ANSWER) hideRefusal();
}

byId("refusal-close", HTMLElement).addEventListener("click", hideRefusal);
