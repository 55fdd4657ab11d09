// Reads a search of the fleet, such as "host silent soc < 20% -rover".
import { CONDITIONS, conditionsOf } from "./conditions.js";

/** @typedef {(robot: Brief) => boolean} Test */
/** @typedef {import("./conditions.js").Condition} Condition */

/**
 * The numbers that can be compared. `units` has what to divide by for each unit, and a number with none is at most `most`.
 * @type {Record<string, {of: (robot: Brief) => number, units: Record<string, number>, most?: number, example: string}>}
 */
const NUMBERS = {
  soc: { of: (robot) => robot.soc, units: { "%": 100 }, most: 1, example: "soc < 20%" },
  speed: { of: (robot) => robot.speed, units: { "m/s": 1, "cm/s": 100, "mm/s": 1000 }, example: "speed > 0.1" },
  faults: { of: (robot) => robot.faults, units: {}, example: "faults > 1" },
  quiet: { of: (robot) => robot.quiet ?? 0, units: { s: 1, ms: 1000, min: 1 / 60 }, example: "quiet > 10s" },
};
const TEXTS = /** @type {const} */ (["name", "mode"]);

/** The signs of a difference that each operator accepts. */
const OPERATORS = new Map(Object.entries({ "<": [-1], "<=": [-1, 0], "=": [0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1] }));

/** Matches the name of a condition, a comparison or a word. A unit may stand apart from its number. */
const TERM = new RegExp(String.raw`(?<not>-(?=\S))?(?:(?<phrase>${CONDITIONS.map(({ name }) => name.replace(" ", String.raw`\s+`)).join("|")})(?!\S)` +
  String.raw`|(?<field>[^\s<>=!]*)\s*(?<operator>[<>=!]+)\s*(?<value>\S*(?:\s+(?:%|[cm]?m/s|m?s|min)(?!\S))?)|(?<word>\S+))`, "gi");

/** A search that cannot be read. Its message is for the person who typed it. */
export class SearchError extends Error {}

/** @param {string} field @param {string} operator @param {string} value @returns {Test} */
function comparison(field, operator, value) {
  const [signs, number, text] = [OPERATORS.get(operator), NUMBERS[field], TEXTS.find((name) => name === field)];
  if (!signs) throw new SearchError(`"${operator}" is not a comparison; use <, <=, =, !=, >= or >.`);
  if (text) {
    if (!operator.match(/^[=!]/) || value === "") throw new SearchError(`Compare ${text} with = or != and a word, as in mode = teleop.`);
    return (robot) => signs.includes(robot[text].toLowerCase() === value ? 0 : 1);
  }
  if (!Object.hasOwn(NUMBERS, field)) {
    const cause = field === "" ? `Nothing comes before ${operator}` : `"${field}" cannot be compared`;
    throw new SearchError(`${cause}; use one of ${[...Object.keys(NUMBERS), ...TEXTS].join(", ")}.`);
  }
  const [, digits, unit] = value.match(/^([-+]?(?:\d+\.?\d*|\.\d+))\s*(.*)$/) ?? [];
  if (digits === undefined) throw new SearchError(`${field} ${operator} needs a number, as in ${number.example}.`);
  if (unit !== "" && !Object.hasOwn(number.units, unit)) throw new SearchError(`"${unit}" is not a unit of ${field}; write it as in ${number.example}.`);
  if (unit === "" && Number(digits) > (number.most ?? Infinity)) throw new SearchError(`${field} is at most ${number.most} without a unit; write it as in ${number.example}.`);
  const limit = Number(digits) / (number.units[unit] ?? 1);
  return (robot) => signs.includes(Math.sign(number.of(robot) - limit));
}

/** @param {string} word @returns {Test} */
const mention = (word) => (robot) => [robot.name, robot.mode, ...conditionsOf(robot).map(({ name }) => name)].some((text) => text.toLowerCase().includes(word));

/**
 * A robot matches if it meets every term, and none that begins with "-". It throws a SearchError.
 * @param {string} text
 * @returns {{matches: Test, asksFor: Condition[]}}
 */
export function readSearch(text) {
  /** @type {Condition[]} */
  const asksFor = [];
  const tests = [...text.toLowerCase().matchAll(TERM)].map(({ groups }) => {
    const { not, phrase, field, operator, value, word } = groups ?? {};
    const condition = CONDITIONS.find(({ name }) => name.toLowerCase() === phrase?.replace(/\s+/, " "));
    if (condition && !not) asksFor.push(condition);
    const test = condition?.holds ?? (operator ? comparison(field, operator, value) : mention(word));
    return not ? (/** @type {Brief} */ robot) => !test(robot) : test;
  });
  return { matches: (robot) => tests.every((test) => test(robot)), asksFor };
}
