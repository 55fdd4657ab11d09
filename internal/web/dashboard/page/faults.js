// Begins, lists and ends faults.
import { button, card, element, setText } from "./dom.js";
import { faultForm } from "./faultform.js";

/** @typedef {import("./api.js").RobotAPI} RobotAPI */

/** @param {Fault} fault @param {RobotAPI} robotAPI */
function faultRow(fault, robotAPI) {
  const hits = element("small");
  const end = button("End", () => robotAPI.clearFaults(fault.id), { "aria-label": `End ${fault.fault}` });
  const root = element("li", { class: "row" }, element("code", {}, fault.fault), hits, end);
  return {
    root,
    /** @param {Fault | undefined} now It is undefined once the fault has ended. */
    update(now) {
      setText(hits, !now ? "ended" : now.hits > 0 ? `${now.hits} hit` : "");
      root.classList.toggle("ended", !now);
      end.disabled = !now;
    },
  };
}

/** @param {RobotBody} body @param {RobotAPI} robotAPI @returns {Panel} */
export function faultsPanel(body, robotAPI) {
  const list = element("ul", { id: "fault-list" });
  const endAll = button("End all", () => robotAPI.clearFaults("all"));
  /** @type {Map<string, ReturnType<typeof faultRow>>} */
  const rows = new Map();
  return {
    root: card("faults", "Faults", [endAll], faultForm(body.faults, (yaml) => robotAPI.tryFault(yaml)), list),
    update(state) {
      const inForce = new Map(state.faults.map((fault) => [fault.id, fault]));
      for (const fault of state.faults.filter(({ id }) => !rows.has(id))) {
        const row = faultRow(fault, robotAPI);
        rows.set(fault.id, row);
        list.append(row.root);
      }
      // An ended fault keeps its row while the pointer is here, so that no other End moves under it.
      const mayMove = inForce.size === 0 || !list.matches(":hover");
      for (const [id, row] of rows) {
        row.update(inForce.get(id));
        if (inForce.has(id) || !mayMove) continue;
        row.root.remove();
        rows.delete(id);
      }
      endAll.disabled = inForce.size === 0;
    },
  };
}
