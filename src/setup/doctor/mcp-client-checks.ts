import { join } from "node:path";
import { errorMessage } from "../../lib/text/error.ts";
import { configFileOf, readEntry } from "../add.ts";
import { missingPart, serverLaunch } from "../launch.ts";
import { HARNESSES, type Harness } from "../mcp-clients.ts";
import { type Check, type Finding, fault, ok, type Patient, warning } from "./check.ts";

/** An entry's command is looked for but never run: a cloned repository can put anything there. */
async function examine(harness: Harness, patient: Patient): Promise<Finding[]> {
  const file = await configFileOf(harness, patient.cwd);
  const add = `\`jev add ${harness.name}\``;
  const entry = await readEntry(harness, file).catch(errorMessage);
  if (typeof entry === "string") return [fault(`${file}: ${entry}`, `Correct the file, then run ${add}.`)];
  if (entry === undefined) return [];
  if (entry.isRemote) return [ok(`${file} names a remote server, which was not contacted`)];
  if (entry.isDisabled) return [warning(`${file} has the server turned off`, "Enable the entry in that file.")];
  if (entry.launch === undefined) return [fault(`${file} has no usable command for the server`, `Run ${add}.`)];

  const missing = await missingPart(entry.launch, patient);
  if (missing) return [fault(`${file} runs ${missing}, which was not found`, `Run ${add}.`)];
  const tested = serverLaunch({ command: patient.command }, patient);
  const isTested = tested.every((part, index) => entry.launch?.[index] === part);
  const place = file === join(patient.cwd, harness.snippet) ? `${file} (a snippet to copy)` : file;
  return [
    ok(`${place} runs ${isTested ? "the server tested here" : "another command, which exists and was not started"}`),
  ];
}

export const harnessChecks: readonly Check[] = HARNESSES.map((harness) => ({
  name: `harness_${harness.name}`,
  run: (patient) => examine(harness, patient),
}));
