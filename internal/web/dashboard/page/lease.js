// Keeps up a drive or a hold. The simulator ends one that is not repeated for a second, as when the tab has closed.
import { command } from "./api.js";

const REPEAT_MS = 250;

export class Lease {
  #path;
  #timer = 0;

  /** @param {string} path */
  constructor(path) {
    this.#path = path;
  }

  get isKept() {
    return this.#timer !== 0;
  }

  /** @param {object} [content] */
  keep(content) {
    clearInterval(this.#timer);
    this.#timer = setInterval(() => command("POST", this.#path, content), REPEAT_MS);
    command("POST", this.#path, content);
  }

  end() {
    if (!this.isKept) return;
    clearInterval(this.#timer);
    this.#timer = 0;
    command("DELETE", this.#path);
  }
}

/** Calls back whenever the user can no longer see the view, or let go of its controls. @param {AbortSignal} signal @param {() => void} letGo */
export function whenLeft(signal, letGo) {
  signal.addEventListener("abort", letGo);
  addEventListener("blur", letGo, { signal });
  addEventListener("pagehide", letGo, { signal });
  document.addEventListener("visibilitychange", letGo, { signal });
}
