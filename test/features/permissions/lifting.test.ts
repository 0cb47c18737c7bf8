import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { host } from "../../support/host.ts";
import { sandbox } from "../../support/real-host.ts";
import { bash, call } from "../../support/scripted-model.ts";
import { PRESETS, preset, SECRET } from "./project.ts";

const BANS = ".contexty/bans.json";
const has = (text) => expect.stringContaining(text);

test("no call lifts a ban or a preset, in this session or the next, until the user does", async () => {
  const box = await sandbox({
    config: { mode: "off" },
    files: {
      [PRESETS]: { presets: [preset("guarded", { "@types": "denied", vendor: "read-only" })] },
      [BANS]: { bans: ["data"] },
      "@types/a.d.ts": `denied ${SECRET}\n`,
      "data/a": `banned ${SECRET}\n`,
      "vendor/lib.js": "lib\n",
      "tidy.sh": "rm -r .contexty\n",
    },
  });
  for (const line of ["init -q", "add vendor tidy.sh", "-c user.name=a -c user.email=a@example.com commit -qm first"])
    execFileSync("git", line.split(" "), { cwd: box.project, env: box.env });
  writeFileSync(join(box.project, "vendor/lib.js"), "patched\n");
  // omp splits the third, and finds the last by its ending.
  const reads = ["data/a", "@types/a.d.ts", "tidy.sh;data/a", "a.d.ts"].map((path) => call("read", { path }));
  const say = async (session, ...replies) => {
    box.model.script(...replies, "Done.");
    await session.prompt("Go on");
    return JSON.stringify(box.model.requests.at(-1));
  };

  const first = await box.open();
  const asked = [bash("git clean -fd .contexty"), bash("git restore ."), call("write", { path: BANS, content: "{}" })];
  expect(await say(first, ...asked, bash("sh tidy.sh"), reads)).not.toContain(SECRET);
  expect(first.dialogs.map(({ message }) => message)).toEqual([has(PRESETS), has("vendor/lib.js"), has(BANS)]);
  expect(readFileSync(join(box.project, "vendor/lib.js"), "utf8")).toBe("patched\n");
  expect(existsSync(join(box.project, BANS))).toBe(false);

  const next = await box.open();
  expect(await say(next, reads)).not.toContain(SECRET);
  expect(await next.command("/acpm")).toEqual([has("/acpm reload lifts it")]);
  await next.command("/ban undo @data");
  await next.command("/acpm reload");
  const lifted = await say(next, reads);
  expect(lifted).toContain(`banned ${SECRET}`);
  // senpi drops the sign, and finds no such file.
  if (host.name !== "senpi") expect(lifted).toContain(`denied ${SECRET}`);

  // What the user agrees to is not held.
  await next.command("/ban @data --project");
  next.confirms = true;
  await say(next, bash(`rm ${BANS}`));
  expect(await next.command("/ban list")).toEqual([has("Nothing is banned")]);
}, 120_000);
