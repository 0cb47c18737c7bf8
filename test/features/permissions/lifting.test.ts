import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fake, read, shell, write } from "../../support/fake-harness.ts";
import { PRESETS, preset, SECRET } from "./project.ts";

const BANS = ".contexty/bans.json";
const has = (text) => expect.stringContaining(text);

test("no call lifts a ban or a preset, in this session or the next, until the user does", async () => {
  const box = fake({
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
  const reads = [read("data/a"), read("@types/a.d.ts")];
  const say = async (session, ...replies) => {
    box.model.script(...replies, "Done.");
    await session.prompt("Go on");
    return JSON.stringify(box.model.requests.at(-1));
  };

  const first = await box.open();
  const asked = [shell("git clean -fd .contexty"), shell("git restore ."), write(BANS, "{}")];
  expect(await say(first, ...asked, shell("sh tidy.sh"), reads)).not.toContain(SECRET);
  expect(first.dialogs.map(({ message }) => message)).toEqual([has(PRESETS), has("vendor/lib.js"), has(BANS)]);
  expect(readFileSync(join(box.project, "vendor/lib.js"), "utf8")).toBe("patched\n");
  expect(existsSync(join(box.project, BANS))).toBe(false);

  const next = await box.open();
  expect(await say(next, reads)).not.toContain(SECRET);
  expect(await next.command("/jev permissions")).toEqual([has("/jev permissions reload lifts it")]);
  await next.command("/jev ban undo @data");
  await next.command("/jev permissions reload");
  const lifted = await say(next, reads);
  expect(lifted).toContain(`banned ${SECRET}`);
  expect(lifted).toContain(`denied ${SECRET}`);

  // What the user agrees to is not held.
  await next.command("/jev ban @data --project");
  next.confirms = true;
  await say(next, shell(`rm ${BANS}`));
  expect(await next.command("/jev ban list")).toEqual([has("Nothing is banned")]);
});
