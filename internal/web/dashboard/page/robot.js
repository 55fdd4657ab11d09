// The view of one robot.
import { getBody, getState, RobotAPI } from "./api.js";
import { boardsPanel } from "./boards.js";
import { showClock } from "./clock.js";
import { controlsPanel } from "./controls.js";
import { element } from "./dom.js";
import { drivePanel } from "./drive.js";
import { facePanel } from "./face.js";
import { faultsPanel } from "./faults.js";
import { inspector } from "./inspector.js";
import { Lease } from "./lease.js";
import { partsPanel } from "./parts.js";
import { poll } from "./poll.js";
import { signalsPanel } from "./signals.js";
import { worldPanel } from "./world.js";

const PERIOD_MS = 50;

/** @param {Panel[]} panels */
const column = (panels) => element("div", { class: "column" }, ...panels.map((panel) => panel.root));

/**
 * Runs until the signal ends it, or a request fails.
 * @param {string} name @param {(title: string, content: HTMLElement) => void} mount @param {AbortSignal} signal
 */
export async function runRobotView(name, mount, signal) {
  const body = await getBody(name, signal);
  const described = JSON.stringify(body);
  const robotAPI = new RobotAPI(name);
  const path = `robots/${encodeURIComponent(name)}`;
  const frames = inspector(name, signal);
  const controls = controlsPanel(body, robotAPI, (id) => new Lease(`${path}/hold?button=${encodeURIComponent(id)}`), signal);
  const [boards, faults] = [boardsPanel(body, robotAPI), faultsPanel(body, robotAPI)];
  const hasDisplay = body.boards.some((board) => board.roles.includes("display"));
  const columns = [
    [worldPanel(body, robotAPI), drivePanel(body, new Lease(`${path}/drive`), signal)],
    ...(hasDisplay ? [[facePanel(), controls], [boards, faults]] : [[controls, faults], [boards]]),
  ];
  const wide = [partsPanel(body), signalsPanel(body)];
  mount(name, element("div", { class: "robot" }, ...columns.map(column), ...wide.map((panel) => panel.root), frames.root));
  // A hidden tab does not see one simulator give way to another.
  let wasHidden = document.hidden;
  let time = 0;
  document.addEventListener("visibilitychange", () => (wasHidden = true), { signal });
  await Promise.all([frames.run(), poll(PERIOD_MS, signal, async () => {
    const mustCheckBody = wasHidden;
    wasHidden = false;
    const otherBody = mustCheckBody && JSON.stringify(await getBody(name, signal)) !== described;
    const state = await getState(name, signal);
    if (otherBody || state.time < time) throw new Error("another simulator has taken this address");
    time = state.time;
    showClock(state);
    for (const panel of [...columns.flat(), ...wide]) panel.update(state);
  })]);
}
