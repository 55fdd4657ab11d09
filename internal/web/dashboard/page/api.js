// Talks to the control API.
import { byId } from "./dom.js";
import { askForToken, token } from "./token.js";

const TIMEOUT_MS = 10000;
const REFUSAL_SHOWN_MS = 6000;

/** The simulator, or a proxy before it, answered and said no. */
export class Refusal extends Error {}

/** @param {Response} response */
async function refusalOf(response) {
  const problem = /** @type {{error?: unknown} | null} */ (await response.json().catch(() => null));
  const text = typeof problem?.error === "string" ? problem.error : `The server answered ${response.status} ${response.statusText}`;
  return new Refusal(text.replace(/^request:\d+: /gm, ""));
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

let commands = Promise.resolve();
let refusalTimer = 0;

/**
 * Sends a change after all earlier ones, so that a release never overtakes its hold. A failure is shown.
 * @param {string} method @param {string} path @param {object | string} [content] A string is YAML.
 */
export function command(method, path, content) {
  const refusal = byId("refusal", HTMLElement);
  commands = commands.then(async () => {
    clearTimeout(refusalTimer);
    try {
      const body = typeof content === "object" ? JSON.stringify(content) : content;
      await request(path, { method, body }, (response) => response.text());
      refusal.hidden = true;
    } catch (error) {
      refusal.textContent = error instanceof Refusal ? error.message : "The simulator did not answer.";
      refusal.hidden = false;
      refusalTimer = setTimeout(() => (refusal.hidden = true), REFUSAL_SHOWN_MS);
    }
  });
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

  /** @param {string} name A fault's `name`, `on` or `do`; or "all". */
  clearFaults(name) {
    command("DELETE", `faults?${this.#query}&name=${encodeURIComponent(name)}`);
  }
}

/**
 * Reads a robot's events and frames until the stream ends.
 * @param {string} name @param {AbortSignal} signal @param {() => void} onOpen @param {(entry: Entry) => void} onEntry
 */
export async function readEvents(name, signal, onOpen, onEntry) {
  const stream = await request(`events?robot=${encodeURIComponent(name)}&frames=true`, { signal }, (response) => response.body);
  if (!stream) return;
  onOpen();
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) onEntry(JSON.parse(line));
  }
}
