// Asks for the API's token, and keeps it for the life of the tab.
import { byId } from "./dom.js";

const KEY = "isaac-sim-token";
const dialog = byId("token-dialog", HTMLDialogElement);
const input = byId("token", HTMLInputElement);
/** @type {(() => void)[]} */
const waiting = [];

export const token = () => sessionStorage.getItem(KEY);

/** Resolves when a token has been entered. @returns {Promise<void>} */
export function askForToken() {
  if (!dialog.open) {
    byId("token-wrong", HTMLElement).hidden = token() === null;
    sessionStorage.removeItem(KEY);
    dialog.showModal();
  }
  return new Promise((resolve) => waiting.push(resolve));
}

byId("token-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(KEY, input.value.trim());
  input.value = "";
  dialog.close();
  for (const resolve of waiting.splice(0)) resolve();
});

// Nothing works without the token, so Escape does not dismiss the question.
dialog.addEventListener("close", () => {
  if (waiting.length > 0 && !dialog.open) dialog.showModal();
});
