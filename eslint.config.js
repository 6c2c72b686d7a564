import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/", "**/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { files: ["web/**", "wasm/**"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  // Tests run in Node and hand functions to the browser.
  { files: ["tests/web/**", "benches/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
