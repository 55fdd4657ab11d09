// The conditions that a robot of a fleet can be in. Tiles, counts and the search all read this list.

const LOW_CELL = 0.2;

/**
 * @typedef {object} Condition
 * @property {string} name What the page calls it, and the search that finds it.
 * @property {string} mark Tells it from the others without colour; "" if all is well.
 * @property {"good" | "active" | "down" | "warn" | "low" | "busy" | "bad"} tone
 * @property {string} doc
 * @property {(robot: Brief) => boolean} holds
 */

/** An acknowledgement counts only while its host is still heard. @param {Brief} robot */
export const isAcknowledged = (robot) => robot.acknowledged && !robot.quiet;

/** A robot may be in several. Its tile takes the first, so those that a whole fleet can share come later. @type {Condition[]} */
export const CONDITIONS = [
  { name: "off", mark: "O", tone: "bad", doc: "The primary board is off.", holds: (robot) => robot.mode === "off" },
  { name: "low cell", mark: "L", tone: "low", doc: `The charge is under ${100 * LOW_CELL}%.`, holds: (robot) => robot.soc < LOW_CELL },
  { name: "unplugged", mark: "U", tone: "busy", doc: "A link has the fault disconnect.", holds: (robot) => Boolean(robot.unplugged) },
  { name: "faulted", mark: "F", tone: "busy", doc: "A fault is in force.", holds: (robot) => robot.faults > 0 },
  { name: "host silent", mark: "!", tone: "bad", doc: "The host was pinging and has stopped, with nothing to explain it.", holds: (robot) => Boolean(robot.silent) },
  { name: "safety stop", mark: "S", tone: "bad", doc: "A board has stopped its actuators, and has had no command or PING since.", holds: (robot) => Boolean(robot.safety_stop) },
  { name: "host away", mark: "A", tone: "warn", doc: "The host has stopped sending, but a fault or a step excuses it, or it never pinged.", holds: (robot) => Boolean(robot.quiet) && !robot.silent },
  { name: "no host", mark: "–", tone: "down", doc: "No link to a host is up.", holds: (robot) => !robot.connected },
  { name: "awaits HELLO_ACK", mark: "?", tone: "warn", doc: "A link is up, and no host has answered on it.", holds: (robot) => robot.connected && !robot.acknowledged },
  { name: "active", mark: "", tone: "active", doc: "The mode is not idle.", holds: (robot) => robot.mode !== "idle" && robot.mode !== "off" },
  { name: "acknowledged", mark: "", tone: "good", doc: "A host has answered HELLO, and is still heard.", holds: isAcknowledged },
];

/** @param {Brief} robot */
export const conditionsOf = (robot) => CONDITIONS.filter((condition) => condition.holds(robot));
