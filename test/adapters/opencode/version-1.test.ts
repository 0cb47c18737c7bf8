import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Plugin } from "../../../src/adapters/opencode/plugin.ts";
import { Known, programOf } from "../../../src/adapters/opencode/v1/program.ts";
import { REQUEST } from "../../../src/adapters/opencode/v1/request.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../support/sandbox.ts";
import { VERSION_1 } from "./saved.ts";

const SECRET = "launch-code-4471-for-the-north-gate";
const read = (filePath) => ({ id: "call_0", tool: "read", input: { filePath } });
const { user, reply } = VERSION_1;
const FINDING = { request: 1, pattern: "god_object", severity: "Critical", why: "It does all.", fix: "Split it." };

/** The plugin, on a stand-in for version 1's server. */
function open(files, config = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "jev-opencode-")));
  const directory = join(root, "project");
  writeFiles(directory, files);
  const settings = { mode: "advise", provider: { selected: "local" }, display: { startup: false }, ...config };
  writeFiles(join(root, "home"), { [PLUGIN_CONFIG]: settings });
  for (const name of ["HOME", "USERPROFILE", "XDG_CACHE_HOME"]) vi.stubEnv(name, join(root, "home"));
  vi.stubEnv("DO_NOT_TRACK", "1");
  const sessions = { a: [], other: [] };
  const shown = [];
  let clock = Date.now();
  const save = (id, { info, parts }) =>
    sessions[id].push({ info: { ...info, id: `m${++clock}`, time: { created: clock, completed: clock } }, parts });
  const get = async ({ url }) => ({ data: url.endsWith("/message") ? sessions[url.split("/")[2]] : {} });
  async function post({ url, body }) {
    // OpenCode puts back its snapshot, whoever has changed the files since.
    if (url.endsWith("/revert")) writeFiles(directory, files);
    if (body?.noReply) save(url.split("/")[2], { info: { role: "user" }, parts: body.parts });
    shown.push(body?.message ?? body?.parts?.[0].text);
    return {};
  }
  const program = programOf({ directory, client: { _client: { get, post } } } as never, new Known());
  const plugin = new Plugin({ ...program, askModel: async () => JSON.stringify({ findings: [FINDING] }) }, REQUEST);
  onTestFinished(async () => {
    await plugin.close();
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true, force: true });
  });
  async function next(id, message) {
    save(id, message);
    const sent = [...sessions[id]];
    await plugin.request(id, sent, {});
    return JSON.stringify(sent);
  }
  return {
    directory,
    plugin,
    shown,
    next,
    prompt: (id, text) => plugin.prompting(id).then(() => next(id, user("", text))),
    async finish(id) {
      save(id, reply("", "Done."));
      await plugin.wentIdle(id);
    },
    fork(from, id) {
      sessions[id] = sessions[from].map(({ info, parts }) => ({ info: { ...info, id: `${id}_${info.id}` }, parts }));
    },
    mayRead: (id, path) =>
      plugin.beforeCall(id, read(path)).then(
        () => true,
        () => false,
      ),
  };
}

test("a fork has the bans of the session that it came from, and of no other", async () => {
  const box = open({ "keys.txt": SECRET, "more.txt": "more" });
  await box.prompt("a", "Look around");
  expect(await box.next("a", reply("", "", [{ ...read("keys.txt"), text: SECRET }]))).toContain(SECRET);
  await box.finish("a");
  await box.plugin.command("a", "ban", "@keys.txt");
  box.fork("a", "b");
  await box.plugin.command("b", "ban", "@more.txt");
  box.fork("b", "ofB");
  box.fork("a", "ofA");
  await box.prompt("other", "Look around");
  for (const id of ["ofA", "ofB", "b"]) expect(await box.prompt(id, "Go on")).not.toContain(SECRET);
  const mayRead = (path) => Promise.all(["ofA", "ofB", "other"].map((id) => box.mayRead(id, path)));
  expect(await mayRead("keys.txt")).toEqual([false, false, true]);
  expect(await mayRead("more.txt")).toEqual([true, false, true]);
});

test("a fork has its session's preset, and an error stays filtered there", async () => {
  const presets = [{ name: "open" }, { name: "guarded", folderPermissions: [{ path: "private", access: "denied" }] }];
  const box = open({ ".contexty/permissions.json": { activePreset: "open", presets }, "private/a": SECRET });
  await box.plugin.command("a", "acpm", "switch guarded");
  await box.prompt("a", "Look around");
  const call = { id: "call_0", tool: "bash", input: { command: "sh show.sh" } };
  await box.plugin.beforeCall("a", call);
  await box.next("a", reply("", "", [{ ...call, error: SECRET }]));
  await box.finish("a");
  box.fork("a", "b");
  expect(await box.prompt("b", "Go on")).not.toContain(SECRET);
  expect([await box.mayRead("b", "private/a"), await box.mayRead("other", "private/a")]).toEqual([false, true]);
});

test("a revert leaves the file that the user has edited since, and restores the other", async () => {
  const box = open({ "app.js": "old\n", "lib.js": "old\n" }, { aasm: { mode: "active" } });
  await box.prompt("a", "Write one GOD class");
  for (const filePath of ["app.js", "lib.js"]) {
    const call = { id: "call_0", tool: "write", input: { filePath, content: "new\n" } };
    await box.plugin.beforeCall("a", call);
    writeFiles(box.directory, { [filePath]: "new\n" });
    const result = { text: "Wrote file successfully.", isError: false, isAllText: true, metadata: {} };
    await box.plugin.afterCall("a", call, { fields: {}, read: () => result, withhold() {} });
    await box.next("a", reply("", "", [{ ...call, text: result.text }]));
  }
  await box.finish("a");
  await expect.poll(() => box.shown.join()).toContain("takes back app.js");
  writeFiles(box.directory, { "app.js": "mine\n" });
  await box.plugin.command("a", "aasm", "revert");
  const texts = ["app.js", "lib.js"].map((name) => readFileSync(join(box.directory, name), "utf8"));
  expect(texts).toEqual(["mine\n", "old\n"]);
});
