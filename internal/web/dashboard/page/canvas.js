// Drawing helpers. Colours are given by their names in base.css.
import { colour } from "./theme.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/** Clears a canvas, and returns a pen that works in CSS pixels. @param {HTMLCanvasElement} canvas */
export function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/** Begins a path, which breaks at each point whose y is NaN. @param {Pen} pen @param {Point[]} points */
export function trace(pen, points, closed = false) {
  pen.beginPath();
  let drawing = false;
  for (const [x, y] of points) {
    if (drawing) pen.lineTo(x, y);
    else pen.moveTo(x, y);
    drawing = !Number.isNaN(y);
  }
  if (closed) pen.closePath();
}

/** Begins a path. @param {Pen} pen @param {Point} centre @param {number} radius */
export function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {Pen} pen @param {string} name @param {number} width @param {number[]} dashes */
export function stroke(pen, name, width, dashes = []) {
  pen.strokeStyle = colour(name);
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
}

/** @param {Pen} pen @param {string} name */
export function fill(pen, name, opacity = 1) {
  pen.fillStyle = colour(name);
  pen.globalAlpha = opacity;
  pen.fill();
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {string} text @param {Point} at @param {CanvasTextAlign} align */
export function label(pen, text, [x, y], align) {
  pen.fillStyle = colour("muted");
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.strokeStyle = colour("card");
  pen.lineWidth = 4;
  pen.setLineDash([]);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** The smallest of 1, 2 or 5 times a power of ten that is no less than a size. @param {number} size */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((factor) => factor * power >= size) ?? 10);
}
