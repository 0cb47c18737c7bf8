import { fake, read, shell, write } from "../support/fake-harness.ts";
import { scriptedAgent } from "./scripted.ts";
import { contract } from "./suite.ts";

contract({
  hasTranscript: true,
  async start(setting) {
    const box = fake(setting);
    const run = async (prompt, options) => (await box.run(prompt, options)).shown;
    return scriptedAgent({ project: box.project, model: box.model, tools: { shell, read, write }, run });
  },
});
