// Node cannot fetch a file, so here the module is read as it is imported. `init()` then has nothing left to do.
import { readFileSync } from "node:fs";

import { initSync } from "./trackspace.js";

initSync({ module: readFileSync(new URL("trackspace_bg.wasm", import.meta.url)) });

export * from "./trackspace.js";
export { default } from "./trackspace.js";
