// Repeats work while the tab can be seen.

/** @param {number} ms @returns {Promise<void>} */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function untilVisible() {
  while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

/**
 * Runs a task, one at a time, until it fails or the signal ends it. A slow task runs less often, and never back to back.
 * @param {number} periodMs @param {AbortSignal} signal @param {() => Promise<void>} task
 */
export async function poll(periodMs, signal, task) {
  for (await untilVisible(); !signal.aborted; await untilVisible()) {
    const began = performance.now();
    await task();
    await sleep(Math.max(periodMs / 2, periodMs - (performance.now() - began)));
  }
}
