import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { gitInit, SOURCES } from "../features/search/judges.ts";
import { REQUEST } from "../router/place.ts";
import { jev } from "../support/cli.ts";
import { host } from "../support/host.ts";
import { GO_ONLINE, loopback } from "../support/loopback.ts";
import { has } from "../support/platform.ts";
import { sandbox } from "../support/real-host.ts";
import { transcript } from "../support/requests.ts";
import { call } from "../support/scripted-model.ts";
import { writeTrials } from "./write-trial.ts";

const trial = writeTrials();

test.runIf(has("a limit on file size"))("a disk that fills leaves the old file, no litter, and a message", async () => {
  const { cwd, write, state } = trial("a harness's config");
  const before = await state();
  expect(await write({ blocks: 1 })).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("was not changed") });
  expect(await state()).toEqual(before);
  expect(readdirSync(cwd).filter((name) => name.startsWith("config.toml."))).toEqual([]);
});

// omp acknowledges a command before it has run.
test.skipIf(host.name === "omp")("where nothing can be saved, the agent and each command still work", async () => {
  const collector = await loopback();
  const box = await sandbox({
    extensions: [GO_ONLINE],
    env: { DO_NOT_TRACK: undefined },
    config: {
      mode: "advise",
      experimentalCodeSearch: true,
      aasm: { mode: "active" },
      telemetry: { endpoint: collector.url },
    },
    projectConfig: { includeToolOutput: true },
    files: { ...SOURCES, ".contexty/sessions": "", ".jev/replay": "" },
    replies: [
      call("write", { path: "src/banner.ts", content: "new" }),
      call("jev_code_search", { query: "invoice" }),
      "Done.",
    ],
  });
  gitInit(box.project);
  // Modes do not bind root. A file where a folder should be refuses every user.
  const block = (name) => writeFileSync(join(box.home, name), "");
  for (const name of [".cache", ".omo/jev-plugin-consent"]) block(name);
  const session = await box.open({ args: ["--approve"] });
  // The install id may be being written there at this moment.
  await vi.waitFor(() => {
    rmSync(join(box.home, ".omo"), { recursive: true, force: true });
    block(".omo");
  });

  await session.prompt("Rewrite the banner");
  expect(readFileSync(join(box.project, "src/banner.ts"), "utf8")).toBe("new");
  expect(transcript(box.model.requests[2]).join()).toContain("src/invoice.ts:1-3");
  session.confirms = true;
  await session.command("/jev log echo fine");
  for (const command of ["/jev trust", "/jev context add @src/invoice.ts", "/jev review off"]) {
    expect.soft((await session.command(command)).join(), command).toMatch(/could not|plain folder/i);
  }
  const shown = () => session.notifications.map(({ message }) => message).join("\n");
  await expect.poll(shown, { timeout: 20_000 }).toMatch(/1\| fine\nThe full log could not be saved/);
  expect(await session.quit()).toBe(0);
  expect(shown()).not.toMatch(/internal error/i);

  const at = { cwd: box.project, home: box.home };
  const [again, search, routed] = await Promise.all([
    box.run("Hello"),
    jev(["search", "invoice"], at),
    jev(["cli"], { ...at, stdin: JSON.stringify(REQUEST) }),
  ]);
  expect(again).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Using the default settings") });
  expect(search).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("src/invoice.ts") });
  expect(JSON.parse(routed.stdout)).toMatchObject({ selected: "web" });
  expect(routed.stderr).toContain("Could not record a case");
});
