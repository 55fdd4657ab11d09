// Keeps a live robot's list of frames supplied.
import { getEntries, Refusal } from "./api.js";
import { frameList } from "./framelist.js";
import { poll } from "./poll.js";

/** The page asks, and holds no stream, since all of a browser's windows share six connections to a host. */
const PERIOD_MS = 250;

/** @param {string} name The robot's. @param {AbortSignal} signal */
export function inspector(name, signal) {
  const list = frameList();
  let cursor = "now";
  let wasHidden = false;
  signal.addEventListener("abort", () => list.setStatus("Not listening"));
  document.addEventListener("visibilitychange", () => {
    wasHidden = true;
    if (document.hidden) list.setStatus("Not listening");
  }, { signal });

  /** @param {Entry} entry */
  const blameHiding = (entry) => (entry.kind === "dropped" ? { ...entry, text: `This tab was hidden, and ${entry.text}` } : entry);

  async function update() {
    const hadBeenHidden = wasHidden;
    wasHidden = false;
    try {
      const { entries, next } = await getEntries(name, cursor, signal);
      cursor = next;
      list.add(hadBeenHidden ? entries.map(blameHiding) : entries);
      if (!document.hidden) list.setStatus("Listening");
    } catch (error) {
      list.setStatus(error instanceof Refusal ? error.message : "Not listening");
    }
  }

  return { root: list.root, run: () => poll(PERIOD_MS, signal, update) };
}
