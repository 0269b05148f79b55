import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "max-lines": ["error", 300],
      "max-lines-per-function": ["error", 45],
    },
  },
  {
    files: ["common/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      // What comes from a trace is never read as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property => ({ property })),
      ],
      // The build joins the modules by dropping their imports, so each name must be the same in all.
      "no-restricted-syntax": [
        "error",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
        "ExportDefaultDeclaration",
      ],
    },
  },
  // The functions that a test hands to the browser run in the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
