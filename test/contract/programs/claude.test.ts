import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../support/sandbox.ts";
import { call } from "../../support/scripted-model.ts";
import { GUARDED, hooksContract, installed, type Program } from "./hooks.ts";

const SEARCH = "mcp__plugin_jev_jev__jev_code_search";

const CLAUDE: Program = {
  name: "claude",
  configure({ home, project, url }) {
    writeFiles(home, { ".claude.json": { projects: { [project]: { hasTrustDialogAccepted: true } } } });
    return {
      ANTHROPIC_BASE_URL: new URL(url).origin,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
  },
  tools: (project) => ({
    shell: (command) => call("Bash", { command }),
    read: (path) => call("Read", { file_path: join(project, path) }),
    // It refuses to write over a file that it has not read.
    write: (path, content) => [
      call("Read", { file_path: join(project, path) }),
      call("Write", { file_path: join(project, path), content }),
    ],
  }),
  delegating: (step) => [
    call("Agent", { description: "Look", prompt: "Look", run_in_background: false }),
    step,
    "Refused.",
    "Done.",
  ],
  search: (query) => [call(SEARCH, { query })],
  async run({ exec }, prompt, resume) {
    const flags = ["--output-format", "stream-json", "--verbose", "--allowedTools", `Bash,Write,Agent,${SEARCH}`];
    const { code, stdout, stderr } = await exec("claude", "-p", prompt, ...flags, ...(resume ? ["--continue"] : []));
    expect(code, stderr + stdout).toBe(0);
    const shown = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .flatMap(({ type, content }) => (type === "system" && content) || []);
    return shown.join("\n").replace(/^\w+(?::\w+)? says: /gm, "");
  },
};

hooksContract(CLAUDE);

test("accepting edits in Claude Code does not answer a preset's question", async () => {
  const box = await installed(CLAUDE, { files: GUARDED });
  box.model.script(call("Bash", { command: "rm .contexty/permissions.json" }), "Could not.");
  await box.exec("claude", "-p", "Tidy up", "--permission-mode", "acceptEdits");
  expect(box.model.requests).toHaveLength(2);
  expect(existsSync(join(box.project, ".contexty/permissions.json"))).toBe(true);
});
