// Loads the config as a host does. Given a number, it kills itself just before that rename.
import fs from "node:fs";
import { loadConfig } from "../../src/config/load.ts";

const [home, fatalRename] = process.argv.slice(2);
const { rename } = fs;
let renames = 0;
fs.rename = (...args) => (++renames === Number(fatalRename) ? process.kill(process.pid, "SIGKILL") : rename(...args));
loadConfig({ cwd: home, home, projectTrusted: true, maintain: true }).then((loaded) =>
  console.log(JSON.stringify(loaded)),
);
