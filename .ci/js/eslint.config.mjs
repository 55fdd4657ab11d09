import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-shadow": "error", "no-eval": "error" } },
  {
    files: ["page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markupSinks.map((property) => ({ property, message: "Text must stay text." }))] },
  },
  { files: ["mqttjs.js", "node.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
