// Shows the view that the address names, and says so when it cannot.
import { getRobots, Refusal } from "./api.js";
import { showNoClock } from "./clock.js";
import { byId, setText } from "./dom.js";
import { runFleetView } from "./fleet.js";
import { poll } from "./poll.js";
import { hideNoAnswer, showRefusal } from "./refusal.js";
import { runRobotView } from "./robot.js";

const RETRY_MS = 1000;
const NOT_FOUND = 404;
const view = byId("view", HTMLElement);
const notice = byId("notice", HTMLElement);

/** @param {string} title @param {HTMLElement} content */
function mount(title, content) {
  document.title = `${title} · isaac-sim`;
  setText(byId("title", HTMLElement), title);
  view.replaceChildren(content);
  notice.hidden = true;
  hideNoAnswer();
}

/** Disables all but the list of frames, which is most wanted once the simulator has exited. @param {Element} parent */
function disable(parent) {
  for (const child of parent.children) {
    if (child.querySelector("#frames")) disable(child);
    else if (child.id !== "frames") child.toggleAttribute("inert", true);
  }
}

/** @param {unknown} error */
function showFailure(error) {
  const refused = error instanceof Refusal;
  setText(byId("notice-title", HTMLElement), refused ? "This cannot be shown" : "The simulator has exited or cannot be reached");
  setText(byId("notice-text", HTMLElement), refused ? error.message : "This is the last that it reported. The page reconnects when it is back.");
  notice.hidden = false;
  hideNoAnswer(); // the notice says it
  disable(view);
  showNoClock(refused ? "No data" : "No answer");
}

/** @param {AbortSignal} signal */
async function runView(signal) {
  const address = new URLSearchParams(location.hash.slice(1));
  let name = address.get("robot");
  if (name === null && !address.has("fleet")) {
    const robots = await getRobots(signal);
    if (robots.length === 1) name = robots[0].name;
  }
  try {
    await (name === null ? runFleetView(mount, signal) : runRobotView(name, mount, signal));
  } catch (error) {
    if (!address.has("robot") || !(error instanceof Refusal) || error.status !== NOT_FOUND) throw error;
    // The robot has left, or this is another run. The address is replaced, so that Back does not return to it.
    showRefusal(`This run has no robot ${name}, so the page shows what it does have.`);
    history.replaceState(null, "", location.pathname + location.search);
    navigate();
  }
}

let visit = new AbortController();

function navigate() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  void poll(RETRY_MS, signal, async () => {
    const attempt = new AbortController();
    try {
      await runView(AbortSignal.any([signal, attempt.signal]));
    } catch (error) {
      if (signal.aborted) return;
      if (notice.hidden) console.warn(error);
      showFailure(error);
    } finally {
      attempt.abort();
    }
  });
}

addEventListener("hashchange", navigate);
navigate();
