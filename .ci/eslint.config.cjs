const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
    js.configs.recommended,
    { files: ["target/node/page.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
    { files: ["examples/web/**"], languageOptions: { globals: globals.browser } },
    { files: ["bindings/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
