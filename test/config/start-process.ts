// Loads the config as a host does. Given a number, it kills itself just before that rename.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { loadConfig } from "../../src/config/load.ts";

const [home, fatalRename] = process.argv.slice(2);
const { rename } = fs.promises;
let renames = 0;
fs.promises.rename = (...args) =>
  ++renames === Number(fatalRename) ? process.kill(process.pid, "SIGKILL") : rename(...args);
syncBuiltinESMExports();
loadConfig({ cwd: home, home, projectTrusted: true, maintain: true }).then((loaded) =>
  console.log(JSON.stringify(loaded)),
);
