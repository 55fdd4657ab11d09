// Talks to the control API.
import { hideRefusal, NO_ANSWER, showRefusal } from "./refusal.js";
import { askForToken, token } from "./token.js";

const TIMEOUT_MS = 10000;

/** The simulator, or a proxy before it, answered and said no. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status The HTTP status. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {Response} response */
async function refusalOf(response) {
  const problem = /** @type {{error?: unknown} | null} */ (await response.json().catch(() => null));
  const text = typeof problem?.error === "string" ? problem.error : `The server answered ${response.status} ${response.statusText}`;
  return new Refusal(text.replace(/^request:\d+: /gm, ""), response.status);
}

/**
 * Gives up unless `read` has finished within TIMEOUT_MS. Time spent asking for the token does not count.
 * @template Answer
 * @param {string} path @param {RequestInit} init @param {(response: Response) => Answer | Promise<Answer>} read
 * @returns {Promise<Answer>}
 */
async function request(path, init, read) {
  for (;;) {
    const sent = token();
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), TIMEOUT_MS);
    try {
      const response = await fetch(`api/${path}`, {
        ...init,
        headers: sent === null ? {} : { Authorization: `Bearer ${sent}` },
        signal: init.signal ? AbortSignal.any([init.signal, late.signal]) : late.signal,
      });
      if (response.ok) return await read(response);
      const refusal = await refusalOf(response);
      if (response.status !== 401) throw refusal;
    } finally {
      clearTimeout(timer);
    }
    if (token() === sent || token() === null) await askForToken();
  }
}

/** @template Answer @param {string} path @param {AbortSignal} signal @returns {Promise<Answer>} */
const get = (path, signal) => request(path, { signal }, (response) => response.json());

/** @type {(signal: AbortSignal) => Promise<Status>} */
export const getStatus = (signal) => get("status", signal);
/** @type {(signal: AbortSignal) => Promise<Brief[]>} */
export const getRobots = (signal) => get("robots", signal);
/** @type {(name: string, signal: AbortSignal) => Promise<State>} */
export const getState = (name, signal) => get(`robots/${encodeURIComponent(name)}`, signal);
/** @type {(name: string, signal: AbortSignal) => Promise<RobotBody>} */
export const getBody = (name, signal) => get(`robots/${encodeURIComponent(name)}/body`, signal);

/**
 * A robot's events and frames since a cursor, which at first is "now".
 * @param {string} name @param {string} after @param {AbortSignal} signal @returns {Promise<{entries: Entry[], next: string}>}
 */
export const getEntries = (name, after, signal) =>
  request(`events?${new URLSearchParams({ robot: name, frames: "true", after })}`, { signal }, async (response) => ({
    entries: (await response.text()).split("\n").filter(Boolean).map((line) => JSON.parse(line)),
    next: response.headers.get("Next-After") ?? "now",
  }));

/** @param {string} method @param {string} path @param {object | string} [content] A string is YAML. */
async function send(method, path, content) {
  await request(path, { method, body: typeof content === "object" ? JSON.stringify(content) : content }, (response) => response.text());
}

/**
 * Sends a change at once, and resolves when it has been answered. A failure is shown.
 * @param {string} method @param {string} path @param {object | string} [content] A string is YAML.
 */
export async function commandNow(method, path, content) {
  try {
    await send(method, path, content);
    hideRefusal();
  } catch (error) {
    showRefusal(error instanceof Refusal ? error.message : NO_ANSWER);
  }
}

let commands = Promise.resolve();

/**
 * Sends a change after all earlier ones, so that a release never overtakes its hold. A failure is shown.
 * @param {string} method @param {string} path @param {object | string} [content] A string is YAML.
 */
export function command(method, path, content) {
  commands = commands.then(() => commandNow(method, path, content));
}

/** The changes that can be made to one robot. */
export class RobotAPI {
  #query;

  /** @param {string} name */
  constructor(name) {
    this.#query = new URLSearchParams({ robot: name });
  }

  /** @param {object} step */
  act(step) {
    command("POST", `actions?${this.#query}`, step);
  }

  /** @param {object | string} fault */
  addFault(fault) {
    command("POST", `faults?${this.#query}`, fault);
  }

  /** Adds a fault, and leaves a failure for the caller to show. @param {object | string} fault */
  tryFault(fault) {
    return send("POST", `faults?${this.#query}`, fault);
  }

  /** @param {string} name A fault's `name`, `on` or `do`; or "all". */
  clearFaults(name) {
    command("DELETE", `faults?${this.#query}&name=${encodeURIComponent(name)}`);
  }
}
