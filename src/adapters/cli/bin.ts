#!/usr/bin/env node
// Each is a bundle of its own. A harness waits for `jev mcp` at every start, so that compiles no other command.
await (process.argv[2] === "mcp" ? import("./mcp-main.ts") : import("./main.ts"));

export {};
