// The world from above. Its drawing is in metres, with y upwards.
import { circle, fill, freshPen, label, roundStep, stroke, trace } from "./canvas.js";
import { button, card, element, isOn, setOn, setPill, setText, toggle } from "./dom.js";
import { DEGREES_PER_RADIAN, fixed, flag, isNoTarget, number } from "./values.js";

/** @typedef {import("./canvas.js").Pen} Pen */
/** @typedef {{at: Point, heading: number, radius: number, wheeled?: boolean}} Figure A robot, as it is drawn. */

const MARGIN_PX = 26;
const TRAIL_POINTS = 3000;
const TRAIL_SPACING = 0.005;
const FOLLOW_RADII = 18;
/** A world wider than this many of the robot's radii is too wide to show whole at first. */
const WIDE_RADII = 150;
const CONDITIONS = /** @type {const} */ ([["fallen", "bad"], ["lifted", "warn"], ["bumping", "warn"], ["docked", "good"]]);

/** @param {Point[]} points */
function boundsOf(points) {
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) [left, bottom, right, top] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
  return { x: (left + right) / 2, y: (bottom + top) / 2, width: Math.max(right - left, 0.5), height: Math.max(top - bottom, 0.5) };
}

/** @param {Pen} pen @param {ReturnType<typeof boundsOf>} seen @param {number} step @param {number} pixel */
function drawGrid(pen, { x, y, width, height }, step, pixel) {
  pen.beginPath();
  for (let at = Math.floor((x - width / 2) / step) * step; at < x + width / 2; at += step) {
    pen.moveTo(at, y - height);
    pen.lineTo(at, y + height);
  }
  for (let at = Math.floor((y - height / 2) / step) * step; at < y + height / 2; at += step) {
    pen.moveTo(x - width, at);
    pen.lineTo(x + width, at);
  }
  stroke(pen, "line", 0.6 * pixel);
}

/** @param {Pen} pen @param {World} world @param {number} pixel */
function drawGround(pen, world, pixel) {
  trace(pen, world.table, true);
  fill(pen, "wall", 0.1);
  stroke(pen, "muted", 1.5 * pixel);
  for (const line of world.lines) {
    trace(pen, line.points, line.closed);
    stroke(pen, "muted", Math.max(line.width, pixel));
  }
  for (const lamp of world.lamps) {
    for (const [radius, opacity] of [[12, 0.2], [4, 1]]) {
      circle(pen, lamp, radius * pixel);
      fill(pen, "lamp", opacity);
    }
  }
  if (world.dock) {
    circle(pen, world.dock.at, world.dock.reach);
    fill(pen, "good", 0.12);
    stroke(pen, "good", 1.5 * pixel, [4 * pixel, 4 * pixel]);
  }
  for (const solid of world.solids) {
    trace(pen, solid, true);
    fill(pen, "wall", 0.55);
  }
  for (const wall of world.walls) {
    trace(pen, wall);
    stroke(pen, "wall", 4 * pixel);
  }
}

/** @param {Point} from @param {number} angle @param {number} length @returns {Point} */
const ahead = ([x, y], angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];

/** The end of a line, or where it first meets a wall. @param {World} world @param {Point} from @param {Point} to @returns {Point} */
function stopAtWalls(world, [x, y], to) {
  const [dx, dy] = [to[0] - x, to[1] - y];
  let share = 1;
  for (const [[ax, ay], [bx, by]] of world.walls) {
    const cross = dx * (by - ay) - dy * (bx - ax);
    const along = ((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / cross;
    const across = ((ax - x) * dy - (ay - y) * dx) / cross;
    if (along >= 0 && across >= 0 && across <= 1) share = Math.min(share, Math.max(0, along - 1e-6));
  }
  return [x + share * dx, y + share * dy];
}

/**
 * A ray ends in a dot on what it hit. With no target it is grey, and ends in a ring at the sensor's reach.
 * @param {Pen} pen @param {World} world @param {Figure} robot @param {Sensor} sensor @param {number} reading @param {number} pixel
 */
function drawRay(pen, world, { at, heading }, sensor, reading, pixel) {
  const missed = isNoTarget(sensor, reading);
  const mount = stopAtWalls(world, at, ahead(at, heading + Math.atan2(sensor.y, sensor.x), Math.hypot(sensor.x, sensor.y)));
  const end = stopAtWalls(world, mount, ahead(mount, heading + sensor.yaw, missed ? (sensor.range?.max ?? 0) : reading));
  trace(pen, [mount, end]);
  stroke(pen, missed ? "muted" : "orange", (missed ? 1 : 1.5) * pixel, [(missed ? 0.5 : 2) * pixel, 4 * pixel]);
  circle(pen, end, 3.5 * pixel);
  if (missed) stroke(pen, "muted", pixel);
  else fill(pen, "orange");
}

/** @param {Pen} pen @param {Figure} robot @param {string} colour @param {number} pixel */
function drawRobot(pen, robot, colour, pixel) {
  const radius = Math.max(robot.radius, 2 * pixel);
  pen.save();
  pen.translate(...robot.at);
  pen.rotate(robot.heading);
  for (const side of robot.wheeled ? [-radius, radius] : []) {
    trace(pen, [[-0.35 * radius, side], [0.35 * radius, side]]);
    stroke(pen, "ink", 0.35 * radius);
  }
  circle(pen, [0, 0], radius);
  fill(pen, colour);
  trace(pen, [[0, 0.4 * radius], [0.45 * radius, 0], [0, -0.4 * radius]]);
  stroke(pen, "card", 0.2 * radius);
  pen.restore();
}

/** @param {RobotBody} body @param {import("./api.js").RobotAPI} robotAPI @returns {Panel} */
export function worldPanel(body, robotAPI) {
  const { world } = body;
  const { dock } = world;
  const landmarks = [...world.walls.flat(), ...world.table, ...world.lines.flatMap((line) => line.points), ...world.lamps, ...(dock ? [dock.at] : [])];
  const rays = body.sensors.filter((sensor) => sensor.ray);
  const closeUp = FOLLOW_RADII * Math.max(body.radius, 0.04);
  /** @type {Point[]} */
  const trail = [];
  let driven = 0;
  let isPutBack = false;
  const canvas = element("canvas", { role: "img", "aria-label": "The world from above" });
  const condition = element("span", { class: "pill" });
  const pose = element("p", { id: "pose", class: "mono" });
  const follow = toggle("Follow", () => {});
  setOn(follow, landmarks.length === 0 || boundsOf(landmarks).width > WIDE_RADII * body.radius);

  const putBack = button("Put back", () => {
    isPutBack = true;
    robotAPI.act({ set: { "chassis.at_start": true } });
  }, { id: "put-back", title: "Put the robot back at its start" });

  /** @param {Point} at @param {number} distance The length of the path driven. @param {boolean} atStart */
  function extendTrail(at, distance, atStart) {
    const last = trail.at(-1);
    const moved = last ? Math.hypot(at[0] - last[0], at[1] - last[1]) : Infinity;
    const carried = moved > distance - driven + 0.05;
    if (isPutBack && (carried || atStart)) {
      isPutBack = false;
      trail.splice(0);
    } else if (moved < TRAIL_SPACING) return;
    else if (carried) trail.push([NaN, NaN]);
    driven = distance;
    trail.push(at);
    trail.splice(0, trail.length - TRAIL_POINTS);
  }

  /** @param {State} state @param {Point} at */
  function draw(state, at) {
    const { pen, width, height } = freshPen(canvas);
    if (Math.min(width, height) <= 2 * MARGIN_PX) return;
    const shown = isOn(follow) ? { x: at[0], y: at[1], width: closeUp, height: closeUp } : boundsOf([...landmarks, at]);
    const pixel = Math.max(shown.width / (width - 2 * MARGIN_PX), shown.height / (height - 2 * MARGIN_PX));
    const step = roundStep(30 * pixel);
    pen.save();
    pen.transform(1 / pixel, 0, 0, -1 / pixel, width / 2 - shown.x / pixel, height / 2 + shown.y / pixel);
    drawGrid(pen, { ...shown, width: width * pixel, height: height * pixel }, step, pixel);
    drawGround(pen, world, pixel);
    trace(pen, trail);
    stroke(pen, "trail", 2.5 * pixel);
    for (const other of state.neighbours) drawRobot(pen, other, "muted", pixel);
    const self = { at, heading: number(state, "pose.heading"), radius: Math.max(body.radius, 7 * pixel), wheeled: body.wheeled };
    for (const sensor of rays) drawRay(pen, world, self, sensor, number(state, `${sensor.key}.value`), pixel);
    drawRobot(pen, self, flag(state, "chassis.fallen") ? "bad" : "accent", pixel);
    if (flag(state, "chassis.bumping")) {
      circle(pen, at, self.radius);
      stroke(pen, "bad", 2.5 * pixel);
    }
    pen.restore();
    if (dock) label(pen, "dock", [width / 2 + (dock.at[0] - shown.x) / pixel, height / 2 - (dock.at[1] - shown.y) / pixel + 14], "center");
    label(pen, `grid ${Number(step.toPrecision(1))} m`, [8, height - 10], "left");
  }

  return {
    root: card("world", "World", [condition, follow, button("Clear trail", () => trail.splice(0)), putBack], element("div", { class: "ground" }, canvas), pose),
    update(state) {
      /** @type {Point} */
      const at = [number(state, "pose.x"), number(state, "pose.y")];
      extendTrail(at, number(state, "chassis.distance"), flag(state, "chassis.at_start"));
      draw(state, at);
      const [name, tone] = CONDITIONS.find(([candidate]) => flag(state, `chassis.${candidate}`)) ?? ["", ""];
      setPill(condition, name, tone);
      const heading = fixed(number(state, "pose.heading") * DEGREES_PER_RADIAN, 0);
      setText(pose, `x ${fixed(at[0], 2)} · y ${fixed(at[1], 2)} m · ${heading}° · ${fixed(number(state, "chassis.speed"), 2)} m/s`);
    },
  };
}
