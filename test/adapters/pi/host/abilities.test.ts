import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { newNotes, transcript } from "../../../support/requests.ts";
import { FILES, LOOP } from "../../../support/scenario.ts";
import { call } from "../../../support/scripted-model.ts";

/** Loads the plugin against the real host, less these members of its API. */
const without = (names) => `import jev from ${JSON.stringify(join(CHECKOUT, "index.js"))};
const gone = ${JSON.stringify(names)};
export default (pi) => jev(new Proxy({}, {
  has: (_, name) => !gone.includes(name) && name in pi,
  get: (_, name) => gone.includes(name) ? undefined : typeof pi[name] === "function" ? pi[name].bind(pi) : pi[name],
}));`;

test("a host that lacks abilities loses only the features that need them, with one notice", async () => {
  const box = await sandbox({
    plugin: false,
    extensions: [
      without(["registerTool", "getCommands", "getAllTools", "setModel", "getThinkingLevel", "sendMessage"]),
    ],
    files: { ...FILES, ".contexty/bans.json": { bans: ["check.sh"] } },
    config: {
      mode: "act",
      provider: { selected: "local" },
      display: { startup: false },
      decisions: { completionFollowUp: true, nextAction: false },
      dcp: { enabled: true },
    },
    replies: [...LOOP, call("read", { path: "check.sh" }), "Stuck."],
  });
  const { answer, stderr } = await box.run("Mend the total");

  expect(answer).toBe("Stuck.");
  expect(stderr.match(/^Jev (has|skipped|could).*/gm)).toEqual([
    expect.stringContaining(
      "turned off dcp.enabled, decisions.toolDiscovery, decisions.completionFollowUp: this host lacks registerTool, getAllTools, sendMessage.",
    ),
  ]);
  expect(newNotes(box.model.requests).flat()).toContainEqual(expect.stringContaining("loop"));
  expect(transcript(box.model.requests.at(-1)).join()).toContain("which the user banned");
});
