// A strip chart against simulated time.
import { freshPen, label, roundStep, stroke, trace } from "./canvas.js";
import { element, setText } from "./dom.js";
import { fixed } from "./values.js";

const AXIS_WIDTH = 44;
const MARGIN = 8;
const MAX_SAMPLES = 1000;

/**
 * @typedef {object} PlotSpec
 * @property {string} title
 * @property {string} unit
 * @property {number} decimals
 * @property {number} minRange So that noise does not fill the plot.
 * @property {{name: string, colour: string, dashed?: boolean}[]} series
 */

export class Plot {
  /** @type {{time: number, values: number[]}[]} */
  #samples = [];
  #canvas;
  #readouts;
  #spec;
  #seconds;

  /** @param {PlotSpec} spec @param {number} seconds How far back it shows. */
  constructor(spec, seconds) {
    this.#spec = spec;
    this.#seconds = seconds;
    this.#canvas = element("canvas", { role: "img", "aria-label": `${spec.title}, over the last ${seconds} s` });
    this.#readouts = spec.series.map(() => element("b"));
    const keys = spec.series.map((series, i) => {
      const key = element("span", { class: series.dashed ? "key dashed" : "key" }, `${series.name} `, this.#readouts[i]);
      key.style.setProperty("--series", `var(--${series.colour})`);
      return key;
    });
    this.root = element("figure", { class: "plot" },
      element("figcaption", {}, spec.title, element("small", {}, spec.unit)), element("div", { class: "keys" }, ...keys), this.#canvas);
  }

  /** @param {number} time @param {number[]} values One for each series; NaN leaves a gap. */
  add(time, values) {
    const samples = this.#samples;
    if (samples.at(-1)?.time === time) samples.pop();
    samples.push({ time, values });
    while (samples[0].time < time - this.#seconds || samples.length > MAX_SAMPLES) samples.shift();
    values.forEach((value, i) => setText(this.#readouts[i], fixed(value, this.#spec.decimals)));
    this.#draw(time);
  }

  #axis() {
    const known = this.#samples.flatMap((sample) => sample.values).filter(Number.isFinite);
    const [least, most] = known.length > 0 ? [Math.min(...known), Math.max(...known)] : [0, 0];
    const padding = Math.max(0, this.#spec.minRange - (most - least)) / 2;
    const step = roundStep((most - least + 2 * padding) / 3);
    const floor = least >= 0 ? Math.max(0, least - padding) : least - padding;
    return { step, first: Math.floor(floor / step), last: Math.ceil((most + padding) / step) };
  }

  /** @param {number} now */
  #draw(now) {
    const { pen, width, height } = freshPen(this.#canvas);
    const { step, first, last } = this.#axis();
    /** @param {number} value */
    const yOf = (value) => MARGIN + ((last - value / step) / (last - first)) * (height - 2 * MARGIN);
    /** @param {number} time */
    const xOf = (time) => width - 2 - ((now - time) / this.#seconds) * (width - 2 - AXIS_WIDTH);
    for (let tick = first; tick <= last; tick++) {
      const y = Math.round(yOf(tick * step)) + 0.5;
      trace(pen, [[AXIS_WIDTH, y], [width, y]]);
      stroke(pen, "line", 1);
      const text = step >= 1000 && tick !== 0 ? `${(tick * step) / 1000}k` : fixed(tick * step, Math.max(0, -Math.floor(Math.log10(step))));
      label(pen, text, [AXIS_WIDTH - 8, y], "right");
    }
    this.#spec.series.forEach((series, i) => {
      trace(pen, this.#samples.map(({ time, values }) => [xOf(time), yOf(values[i])]));
      stroke(pen, series.colour, 1.6, series.dashed ? [3, 4] : []);
    });
  }
}
