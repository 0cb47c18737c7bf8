/** Usage: writer KIND [STEP]. Makes one of the product's writes, and is killed at the STEPth change to the disk. */
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { WRITES } from "./writes.ts";

const [kind, step] = process.argv.slice(2);
let left = Number(step);
// A size limit also sends this signal, which a full disk does not.
process.on("SIGXFSZ", () => {});

function dieIfDue(lastAct = () => {}) {
  if (left-- !== 0) return;
  lastAct();
  process.kill(process.pid, "SIGKILL");
}

function watch(owner, names, before) {
  for (const name of names) {
    const real = owner[name];
    owner[name] = function (...args) {
      before.apply(this, args);
      return real.apply(this, args);
    };
  }
}

const half = (data) => Buffer.from(data).subarray(0, Buffer.byteLength(data) / 2);
const handle = await fs.promises.open(process.execPath);
await handle.close();
watch(Object.getPrototypeOf(handle), ["write", "writeFile", "appendFile"], function (data) {
  dieIfDue(() => fs.writeSync(this.fd, half(data)));
});
watch(fs, ["write"], (fd, data) => dieIfDue(() => fs.writeSync(fd, half(data))));
watch(fs.promises, ["writeFile"], (path, data) => dieIfDue(() => fs.writeFileSync(path, half(data))));
for (const owner of [fs, fs.promises]) watch(owner, ["mkdir", "rename", "rm", "rmdir", "symlink"], () => dieIfDue());
syncBuiltinESMExports();

await WRITES[kind].write({ cwd: process.cwd(), home: process.env.HOME }).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
