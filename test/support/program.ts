import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WINDOWS } from "../../src/lib/surroundings.ts";

/** Puts a shell script in `bin` as a program. Windows starts it by a `.cmd` file, as it does npm's and the editors'. */
export function program(bin: string, name: string, script = ""): void {
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  if (WINDOWS) writeFileSync(join(bin, `${name}.cmd`), `@set "PATH=${process.env.PATH}"\r\n@sh "%~dpn0" %*\r\n`);
}
