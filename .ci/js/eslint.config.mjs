import js from "@eslint/js";
import globals from "globals";

const sinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...sinks.map((property) => ({ property, message: "Names must stay text; use dom.js." })),
      ],
    },
  },
];
