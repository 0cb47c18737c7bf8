import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { objectToGods } from "../../features/review/reviews.ts";
import { commitAll } from "../../support/git-project.ts";
import { resultsIn, textOf, toolsIn } from "../../support/requests.ts";
import { writeFiles } from "../../support/sandbox.ts";
import { call } from "../../support/scripted-model.ts";
import { scriptedAgent } from "../scripted.ts";
import { contract } from "../suite.ts";
import { openCode, toolsOf } from "./opencode-box.ts";

const CONFIG = { mode: "advise", provider: { selected: "local" }, display: { startup: false } };
const SECRET = "launch-code-4471";

describe.each([1, 2] as const)("OpenCode %i", (version) => {
  const tools = toolsOf(version);
  const { read, write, delegate } = tools;

  contract({
    hasTranscript: true,
    async start(setting) {
      return scriptedAgent({ ...(await openCode(version, setting)), tools });
    },
  });

  async function start(files, config = {}) {
    const box = await openCode(version, { files, config: { ...CONFIG, ...config } });
    commitAll(box.project);
    const server = await box.serve();
    const shows = (pattern) => expect.poll(() => box.shown.join("\n"), { timeout: 30_000 }).toMatch(pattern);
    const type = async (line, answer) => {
      const [, name, typed] = /^\/(\S+) ?(.*)/.exec(line);
      box.shown.length = 0;
      await server.command(name, typed);
      await shows(answer);
    };
    const ask = async (prompt, ...replies) => {
      box.model.script(...replies);
      await server.prompt(prompt);
      return JSON.stringify(box.model.requests.at(-1));
    };
    return { ...box, server, shows, type, ask };
  }

  test("the commands, a pin, /jev log and a revert", async () => {
    const box = await start({ "style.md": "PINNED_STYLE\n", "app.js": "old\n" }, { aasm: { mode: "active" } });
    const app = () => readFileSync(join(box.project, "app.js"), "utf8");
    box.model.answerSide = objectToGods;
    await box.type("/jev", /mode advise/);
    await box.type("/jev context add @style.md", /style\.md/);
    await box.type("/jev log echo 'Error: broken'; exit 3", /Error: broken/);
    expect(box.model.requests).toEqual([]);

    const first = await box.ask("Write one GOD class", write("app.js", "new\n"), "Written.");
    expect(first).toContain("PINNED_STYLE");
    expect(first).not.toMatch(/mode advise|Error: broken/);
    await box.shows(/\/jev review revert .*takes back app\.js/);
    await box.type("/jev review revert", /Reverted the reply/);
    expect(app()).toBe("old\n");
    await box.type("/jev review undo", /Undid the revert/);
    expect(app()).toBe("new\n");

    await box.ask("Write another GOD class", write("app.js", "newer\n"), "Written again.");
    await box.shows(/\/jev review revert .*takes back app\.js/);
    await box.type("/jev review revert", /Reverted the reply/);
    expect(app()).toBe("new\n");
    const next = await box.ask("Say hello", "Hello.");
    expect(next).toContain("Written again.");
    expect(next).toContain("PINNED_STYLE");
    await box.type("/jev audit", /request/);
    expect(box.model.requests).toHaveLength(5);
    const exported = join(box.project, ".contexty/sessions", basename(box.server.session), "tool-parts.json");
    await expect.poll(() => readFileSync(exported, "utf8"), { timeout: 10_000 }).toContain("style.md");
  });

  test("the user's own later edit outlives a revert and its undo", async () => {
    const box = await start({ "app.js": "old\n" }, { aasm: { mode: "active" } });
    box.model.answerSide = objectToGods;
    await box.ask("Write one GOD class", write("app.js", "new\n"), "Written.");
    await box.shows(/\/jev review revert .*takes back app\.js/);
    writeFiles(box.project, { "app.js": "mine\n" });
    await box.type("/jev review revert", /Reverted the reply/);
    expect(readFileSync(join(box.project, "app.js"), "utf8")).toBe("mine\n");
    await box.type("/jev review undo", /Undid the revert/);
    expect(readFileSync(join(box.project, "app.js"), "utf8")).toBe("mine\n");
  });

  test("a session's ban holds in a subagent, in a search's output and in a compaction", async () => {
    const box = await start({ "keys.txt": `${SECRET}\n`, "open.txt": "launch-day is open\n" });
    expect(await box.ask("Look around", read("keys.txt"), "Seen.")).toContain(SECRET);
    await box.type("/jev ban @keys.txt", /keys\.txt/);
    const search = call("grep", { pattern: "launch" });
    await box.ask("Have another look", delegate("Read the keys"), read("keys.txt"), "Refused.", search, "Done.");
    expect(resultsIn(box.model.requests[4])).toEqual([expect.stringContaining("which the user banned")]);
    expect(resultsIn(box.model.requests.at(-1)).at(-1)).toContain("launch-day is open");

    const sentBefore = box.model.requests.length + box.model.sideRequests.length;
    const summary = "## Objective\n- Look around.";
    box.model.answerSide = () => summary;
    if (version === 2) box.model.script(summary);
    await box.server.compact();
    expect(box.model.requests.length + box.model.sideRequests.length).toBeGreaterThan(sentBefore);
    expect(await box.ask("Go on", "Going on.")).toContain("## Objective");
    expect(JSON.stringify([box.model.requests.slice(2), box.model.sideRequests])).not.toContain(SECRET);
  });

  test.runIf(version === 1)("a fork keeps the session's ban", async () => {
    const box = await start({ "keys.txt": `${SECRET}\n` });
    expect(await box.ask("Look around", read("keys.txt"), "Seen.")).toContain(SECRET);
    await box.type("/jev ban @keys.txt", /keys\.txt/);
    const { id } = await box.server.post(`${box.server.session}/fork`);
    box.model.script(read("keys.txt"), "Refused.");
    await box.server.post(`/session/${id}/message`, { parts: [{ type: "text", text: "Look again" }] });
    expect(resultsIn(box.model.requests.at(-1)).at(-1)).toContain("which the user banned");
    expect(JSON.stringify(box.model.requests.slice(2))).not.toContain(SECRET);
  });

  test("our tools search the code, compress turns and recall them", async () => {
    const files = { "total.js": "export function roundTotal(cents) {}\n", "big.txt": "BIG_LINE is dull\n".repeat(600) };
    const box = await start(files, { experimentalCodeSearch: true, dcp: { enabled: true } });
    const content = [{ startId: "m0002", endId: "m0002", summary: "THE_SUMMARY" }];
    const compressed = await box.ask(
      "Find the rounding",
      read("big.txt"),
      call("jev_code_search", { query: "round total" }),
      call("compress", { topic: "Reading", content }),
      "Found.",
    );
    const [first] = box.model.requests;
    expect(toolsIn(first)).toEqual(expect.arrayContaining(["jev_code_search", "jev_recall", "compress"]));
    expect(JSON.stringify(first.tools)).toContain("startId");
    expect(compressed).toMatch(/THE_SUMMARY.*total\.js:1/);
    expect(compressed).not.toContain("BIG_LINE");
    await box.ask("Show it again", call("jev_recall", { id: "m0002" }), "Here.");
    expect(textOf(box.model.requests.at(-1).messages.at(-1))).toContain("BIG_LINE");

    box.model.script("Nothing more to compress.");
    await box.server.command("dcp", "compress the rounding");
    await box.model.received(7);
    expect(textOf(box.model.requests[6].messages.at(-1))).toContain("the rounding");
  });

  test.runIf(version === 2)("a script's calls pass the guards, and a preset's question goes to the user", async () => {
    const presets = [
      {
        name: "guarded",
        folderPermissions: [{ path: "private", access: "denied" }],
        toolPermissions: [{ category: "mcp", enabled: false }],
      },
    ];
    const box = await start({ ".contexty/permissions.json": { presets }, "private/a": SECRET });
    const code = "return await tools.opencode.list_mcp_resources({})";
    const asked = box.ask("Look around", call("execute", { code }), tools.shell('rm "$FILE"'), "Refused.");
    const pending = async () => (await (await box.server.send(`${box.server.session}/permission`)).json()).data;
    await expect.poll(pending, { timeout: 60_000 }).toMatchObject([{ action: "jev" }]);
    await box.server.post(`${box.server.session}/permission/${(await pending())[0].id}/reply`, { decision: "reject" });
    await asked;
    expect(resultsIn(box.model.requests.at(-1))).toEqual([
      expect.stringMatching(/Not run.*mcp/),
      expect.stringContaining("The user did not allow it"),
    ]);
  });
});
