import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Plugin } from "../../../src/adapters/opencode/plugin.ts";
import { offeredTools } from "../../../src/adapters/opencode/tools.ts";
import { REQUEST as FIRST } from "../../../src/adapters/opencode/v1/request.ts";
import { REQUEST as SECOND } from "../../../src/adapters/opencode/v2/request.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../support/sandbox.ts";
import { FILES, loopOf } from "../../support/scenario.ts";
import { VERSION_1, VERSION_2 } from "./saved.ts";

const SECRET = "launch-code-4471-for-the-north-gate";
const presets = [{ name: "guarded", folderPermissions: [{ path: "private", access: "denied" }] }];
const GUARDED = { ".contexty/permissions.json": { presets }, "private/a": SECRET };
const read = (path) => ({ id: "call_0", tool: "read", input: { path } });

describe.each([
  [1, VERSION_1, FIRST],
  [2, VERSION_2, SECOND],
])("version %i", (_version, { user, reply, request }, shape) => {
  function open(files = {}, config = {}) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-opencode-")));
    const directory = join(root, "project");
    writeFiles(directory, files);
    const settings = { mode: "advise", provider: { selected: "local" }, display: { startup: false }, ...config };
    writeFiles(join(root, "home"), { [PLUGIN_CONFIG]: settings });
    for (const name of ["HOME", "USERPROFILE", "XDG_CACHE_HOME"]) vi.stubEnv(name, join(root, "home"));
    vi.stubEnv("DO_NOT_TRACK", "1");
    const saved = [];
    const shown = [];
    const program = {
      name: "OpenCode",
      directory,
      originOf: async (id) => ({ child: { parentId: "ses_1" }, fork: { forkedFrom: "ses_1" } })[id] ?? {},
      messages: async (id) => (id === "ses_1" ? saved : []),
      skills: async () => [{ name: "pdf-forms", description: "Fill in and flatten PDF forms", body: () => "" }],
      tools: () => [],
      mcpServers: async () => [],
      models: async () => [],
      show: async ({ text }) => shown.push(text),
    };
    const box = {
      saved,
      shown,
      program,
      plugin: new Plugin(program, shape),
      async restart() {
        await box.plugin.close();
        box.plugin = new Plugin(program, shape);
      },
      /** Saves the messages, and gives the next request. */
      async next(...messages) {
        saved.push(...messages);
        const before = structuredClone(saved);
        const sent = request(saved);
        await box.plugin.request("ses_1", sent, {});
        expect(saved).toEqual(before);
        return sent.map((message) => JSON.stringify(message));
      },
      async prompt(id, text) {
        await box.plugin.prompting("ses_1");
        return box.next(user(id, text));
      },
      async finish(id) {
        saved.push(reply(id, "Seen."));
        await box.plugin.wentIdle("ses_1");
      },
    };
    onTestFinished(async () => {
      await box.plugin.close();
      vi.unstubAllEnvs();
      rmSync(root, { recursive: true, force: true });
    });
    return box;
  }

  test("a note ends its request, and keeps its place through a retry and a restart", async () => {
    const box = open();
    const first = await box.prompt("u1", "Fill in and flatten this PDF form");
    expect(first.at(-1)).toMatch(/\[jev\].*pdf-forms/);
    expect(await box.next()).toEqual(first);
    await box.finish("a1");
    await box.restart();
    const later = await box.prompt("u2", "Thanks");
    expect(later.slice(0, first.length)).toEqual(first);
    expect(later).toHaveLength(first.length + 2);
  });

  test("a skill that the agent has loaded gets no hint", async () => {
    const box = open();
    await box.prompt("u1", "Look around");
    await box.next(reply("a1", "", [{ tool: "skill", input: { name: "pdf-forms" }, text: "Steps." }]));
    await box.finish("a2");
    expect((await box.prompt("u2", "Fill in and flatten this PDF form")).join()).not.toContain("[jev]");
  });

  test("the third failure of one check draws a loop note, though its output shows no exit code", async () => {
    const box = open(FILES);
    const check = {
      tool: "bash",
      input: { command: "npm test" },
      text: "\n> test\n> sh check.sh\n\nError: total is wrong\n",
      metadata: { exit: 1 },
    };
    const edit = (content) => ({
      tool: "write",
      input: { path: "total.js", content },
      text: "Wrote file successfully.",
    });
    await box.prompt("u1", "Mend the total");
    const hasNote = [];
    for (const [index, call] of loopOf(edit, () => check).entries())
      hasNote.push(/failed 3 times/.test((await box.next(reply(`a${index}`, "", [call]))).at(-1)));
    expect(hasNote).toEqual([false, false, false, false, false, true]);
  });

  test("a ban stubs the result, drops the thinking after it, and holds in a summary, a subagent and a fork", async () => {
    const box = open({ "keys.txt": SECRET });
    await box.prompt("u1", "Look around");
    await box.next(reply("a1", "", [{ ...read("keys.txt"), text: SECRET }]));
    await box.next(reply("a2", "", [{ ...read("other"), text: "other" }]));
    await box.plugin.command("ses_1", "ban", "@keys.txt");
    const edited = await box.next();
    expect(edited.join()).not.toContain(SECRET);
    expect(edited.join().match(/THOUGHT_\w+/g)).toEqual(["THOUGHT_a1"]);
    expect(edited.at(-1)).toContain("Earlier messages were edited");

    await box.restart();
    expect(await box.next()).toEqual(edited);
    const summarised = request(box.saved);
    await box.plugin.summaryRequest("ses_1", summarised);
    expect(JSON.stringify(summarised)).not.toContain(SECRET);
    for (const id of ["child", "fork"])
      await expect(box.plugin.beforeCall(id, read("keys.txt"))).rejects.toThrow(/^\[jev\].*banned/);
  });

  test("protected text is taken out of each copy of a result, and of an error", async () => {
    const box = open(GUARDED);
    await box.prompt("u1", "Look around");
    const call = { id: "call_0", tool: "bash", input: { command: "sh show.sh" } };
    const fields = { output: SECRET, metadata: { output: SECRET, exit: 0 } };
    const result = () => ({ text: fields.output, isError: false, isAllText: true, metadata: fields.metadata });
    await box.plugin.beforeCall("ses_1", call);
    await box.plugin.afterCall("ses_1", call, { fields, read: result, withhold() {} });
    expect(JSON.stringify(fields)).not.toContain(SECRET);
    expect(fields.metadata.exit).toBe(0);

    await box.plugin.beforeCall("ses_1", call);
    expect((await box.next(reply("a1", "", [{ ...call, error: SECRET }]))).join()).not.toContain(SECRET);
    await box.restart();
    expect((await box.next()).join()).not.toContain(SECRET);
  });

  test.each([
    ["with rules, no tool runs and no result is sent", GUARDED, true],
    ["with none, the agent goes on", {}, false],
  ])("a session that cannot start: %s", async (_name, files, isClosed) => {
    const box = open(files);
    const { messages } = box.program;
    box.program.messages = () => Promise.reject(new Error("no database"));
    const sent = await box.next(user("u1", "Look"), reply("a1", "", [{ ...read("open"), text: "OPEN_TEXT" }]));
    expect(sent.join().includes("OPEN_TEXT")).toBe(!isClosed);
    const refusal = await box.plugin.beforeCall("ses_1", read("open")).catch(({ message }) => message);
    expect(refusal).toEqual(isClosed ? expect.stringMatching(/^\[jev\] No tool runs/) : undefined);
    expect(box.shown).toEqual([expect.stringContaining("no database")]);

    box.program.messages = messages;
    await box.plugin.prompting("ses_1");
    await box.plugin.beforeCall("ses_1", read("open"));
  });

  test("a ban of the session's own also stops a session that cannot start", async () => {
    const box = open({ "keys.txt": SECRET });
    await box.plugin.command("ses_1", "ban", "@keys.txt");
    await box.restart();
    box.program.messages = () => Promise.reject(new Error("no database"));
    await expect(box.plugin.beforeCall("ses_1", read("keys.txt"))).rejects.toThrow(/No tool runs/);
  });

  test("a setting that does nothing here is turned off, with a notice", async () => {
    const box = open({}, { decisions: { exactStatus: true } });
    await box.plugin.command("ses_1", "jev", "status");
    expect(box.shown[0]).toContain("turned off decisions.exactStatus:");
  });

  test("what the user has reverted in OpenCode is forgotten", async () => {
    const box = open({ "seen.txt": "text" });
    await box.prompt("u1", "Look around");
    await box.next(reply("a1", "", [{ ...read("seen.txt"), text: "text" }]));
    await box.finish("a2");
    await box.plugin.command("ses_1", "ctx", "");
    expect(box.shown.pop()).toContain("seen.txt");
    box.saved.length = 0;
    await box.plugin.command("ses_1", "ctx", "");
    expect(box.shown.pop()).not.toContain("seen.txt");
  });

  test.each([
    [{}, {}, []],
    [{ "contexty.config.json": { dcp: { enabled: true } } }, {}, ["jev_recall", "compress"]],
    [GUARDED, { aasm: { mode: "active" } }, ["acpm", "aasm"]],
  ])("the tools offered at load are a session's: %#", async (files, config, names) => {
    const box = open(files, config);
    expect((await offeredTools(box.program)).map(({ name }) => name)).toEqual(names);
    expect(box.shown).toEqual([]);
    expect([...(await box.plugin.toolsOf("ses_1")).keys()]).toEqual(names);
  });
});
