import type { Surroundings } from "../../lib/surroundings.ts";
import type { Program } from "./dialect.ts";
import type { SessionFacts } from "./harness.ts";

/** The server and the guard must see one session alike. */
export async function factsOf(program: Program, sessionId: string, around: Surroundings): Promise<SessionFacts> {
  const { name, vocabulary, pluginSetup } = program;
  const cwd = program.projectFolder(around);
  return {
    name,
    sessionId,
    env: around.env,
    place: { cwd, home: around.home, vocabulary },
    isTrusted: await program.isTrusted({ ...around, cwd }),
    rewritesResults: false,
    guardsSubagents: true,
    pluginSetup,
  };
}
