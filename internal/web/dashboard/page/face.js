// The display. Each expression is round-ended strokes on a 200 by 120 screen, animated by robot.css.
import { card, element, setText } from "./dom.js";
import { DEGREES_PER_RADIAN, flag, number } from "./values.js";

const SVG = "http://www.w3.org/2000/svg";
const WIDTH = 200;
const OPEN_EYES = "M68 44v18M132 44v18";
const SMILING_EYES = "M54 58q14-26 28 0M118 58q14-26 28 0";
const SMILE = "M82 82q18 18 36 0";
const BATTERY = "M82 82h34v18h-34zM121 88v6";
/** @param {number} x */
const spiral = (x) => `M${x} 52a3 3 0 0 1 6 0a7 7 0 0 1-14 0a11 11 0 0 1 22 0a15 15 0 0 1-30 0`;
/** @param {number} x */
const star = (x) => `M${x} 34l5 12 13 1-10 9 3 13-11-7-11 7 3-13-10-9 13-1z`;
/** @param {number} x */
const heart = (x) => `M${x} 68c-32-20-12-40 0-24c12-16 32 4 0 24z`;

/** Paths, by their classes. @type {Record<string, Record<string, string> | undefined>} */
const EXPRESSIONS = {
  neutral: { "eyes wide blinking": OPEN_EYES, mouth: "M90 90q10 4 20 0" },
  blink: { eyes: "M55 55h26M119 55h26", mouth: "M90 90q10 4 20 0" },
  happy: { "eyes bobbing": SMILING_EYES, mouth: SMILE },
  sleepy: { eyes: "M54 56q14 12 28 0M118 56q14 12 28 0", mouth: "M96 90h8", "thin fading": "M154 28h10l-10 12h10M171 14h8l-8 9h8" },
  surprised: { "eyes bobbing": "M68 32a17 17 0 1 0 .1 0M132 32a17 17 0 1 0 .1 0", mouth: "M100 83a8 9 0 1 0 .1 0" },
  thinking: { "eyes wide glancing": "M74 38v12M138 42v4", mouth: "M90 92l20-5", fading: "M150 92h.1M163 92h.1M176 92h.1" },
  listening: { "eyes wide blinking": OPEN_EYES, mouth: "M97 90h6", "thin fading": "M34 42q-7 11 0 22M23 35q-11 18 0 36M166 42q7 11 0 22M177 35q11 18 0 36" },
  speaking: { "eyes wide blinking": OPEN_EYES, "mouth talking": "M80 88v4M90 84v12M100 80v20M110 84v12M120 88v4" },
  sad: { "eyes wide": "M68 56v6M132 56v6", thin: "M52 38l26-9M148 38l-26-9", mouth: "M86 96q14-14 28 0", "solid fading": "M148 78q-8 12 0 12t0-12" },
  dizzy: { "eyes thin spinning left": spiral(68), "eyes thin spinning right": spiral(132), mouth: "M80 92q5-7 10 0t10 0t10 0t10 0" },
  low_battery: { eyes: "M55 56l26-4M145 56l-26-4", thin: BATTERY, fading: "M89 89v4" },
  charging: { eyes: "M54 50q14 12 28 0M118 50q14 12 28 0", thin: BATTERY, fading: "M90 89v4M99 89v4M108 89v4" },
  paired: { "eyes solid bobbing": heart(68) + heart(132), mouth: SMILE },
  reward: { "eyes solid bobbing": star(68) + star(132), "mouth solid": `${SMILE}z`, "thin fading": "M28 24v12M22 30h12M174 78v12M168 84h12" },
};

/** @param {string} name */
function pathsOf(name) {
  return Object.entries(EXPRESSIONS[name] ?? {}).map(([classes, outline]) => {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("class", classes);
    path.setAttribute("d", outline);
    return path;
  });
}

/**
 * Turns and moves the content as the calibration says. The screen grows and the content shrinks, so that only an offset can hide any of it.
 * @param {HTMLElement} screen @param {HTMLElement} content @param {number} degrees @param {Point} offset In the 200 pixels of the screen's width.
 */
function place(screen, content, degrees, offset) {
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => Math.abs(ratio(degrees / DEGREES_PER_RADIAN)));
  const { offsetWidth: width, offsetHeight: height } = content;
  const scale = Math.min(1, screen.clientWidth / (width * cos + height * sin));
  screen.style.height = `${Math.ceil(scale * (width * sin + height * cos))}px`;
  content.style.translate = offset.map((pixels) => `${(pixels * scale * width) / WIDTH}px`).join(" ");
  content.style.rotate = `${degrees}deg`;
  content.style.scale = String(scale);
}

/** @returns {Panel} */
export function facePanel() {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", `0 0 ${WIDTH} 120`);
  picture.ariaHidden = "true";
  const expression = element("small", { id: "expression" });
  const text = element("p", { id: "display-text" });
  const prompt = element("p", { id: "prompt", role: "status" });
  const content = element("div", { class: "content" }, picture, text);
  const screen = element("div", { class: "screen" }, content, prompt);
  return {
    root: card("face", "Face", [expression], screen),
    update(state) {
      const name = String(state.values["display.face"] ?? "none");
      if (screen.dataset.face !== name) {
        screen.dataset.face = name;
        picture.replaceChildren(...pathsOf(name));
        setText(expression, name.replace("_", " "));
      }
      const prompting = flag(state, "display.prompt");
      screen.classList.toggle("prompting", prompting);
      screen.classList.toggle("paused", state.paused);
      content.style.opacity = String(0.15 + (0.85 * (number(state, "display.brightness") || 0)) / 255);
      setText(text, state.display_text);
      place(screen, content, number(state, "display.rotation") || 0, state.display_offset);
      setText(prompt, prompting ? "Pair? Press talk to sign, a or b to reject" : "");
    },
  };
}
