import { expect } from "vitest";
import { sandbox } from "../support/real-host.ts";
import { bash, call } from "../support/scripted-model.ts";
import { scriptedAgent } from "./scripted.ts";
import { contract } from "./suite.ts";

const tools = {
  shell: bash,
  read: (path) => call("read", { path }),
  write: (path, content) => call("write", { path, content }),
};

contract({
  hasTranscript: true,
  async start(setting) {
    const box = await sandbox(setting);
    const run = async (prompt, options) => {
      const { exitCode, stderr } = await box.run(prompt, options);
      expect(exitCode, stderr).toBe(0);
      return stderr;
    };
    return scriptedAgent({ project: box.project, model: box.model, tools, run });
  },
});
