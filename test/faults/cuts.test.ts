import { expect, test } from "vitest";
import { createRedactor } from "../../src/config/redactor.ts";
import { shellAction } from "../../src/evidence/action.ts";
import { findChecks } from "../../src/evidence/checks/find.ts";
import { summariseText } from "../../src/features/logs/summary.ts";
import { Exporter } from "../../src/features/pins/exporter.ts";
import { quote } from "../../src/features/review/findings.ts";
import { createClear } from "../../src/judge/gate.ts";
import { sanitise } from "../../src/router/sanitise.ts";
import { scratch } from "../config/scratch.ts";
import { JUDGE_KEY, leaksIn, PEM, REDACTIONS, ROUND_CHARS, riddled } from "./planted.ts";

function checksOf(command, text, redact) {
  const action = shellAction(command, { cwd: "/p", home: "/h" });
  const [check] = findChecks(action, { status: "ok", exitCode: 0, text }, []);
  return [check.command, ...check.testNames].map(redact);
}

async function exported(text, redact) {
  let written: unknown;
  const files = { id: "s", writeExport: async (...args) => (written = args) };
  await new Exporter(files, redact).write([{ id: "p", title: text, preview: text }], text);
  return written;
}

const logOf = (text, redact) => summariseText(text, { exitCode: 1, redact }).lines;
const keyAnd = (text) => `${PEM.slice(0, 1800)}\n-----END PRIVATE KEY-----${text}`;

test.each([
  ["a judge's request", (at, redact) => createClear(redact, 300)(riddled(400, at))],
  ["a receipt", (at, redact) => sanitise([riddled(400, at)], redact, { maxChars: 300 })],
  ["a reviewed prompt", (at, redact) => quote(riddled(400, at), redact)],
  ["a long log line", (at, redact) => logOf(`${riddled(900, at)}${"-".repeat(at)} error: ${riddled(900)}`, redact)],
  ["a huge log line", (at, redact) => logOf(`${"-".repeat(70_000)}${riddled(900)}${"-".repeat(at)} error: x`, redact)],
  [
    "a check's command",
    (at, redact) =>
      checksOf(`npm test -- x '${riddled(600, at).replaceAll('"', "")}'`.replace(/api_key: \S+/g, ""), "", redact),
  ],
  ["a test's name", (at, redact) => checksOf("npm test", `✓ logs in ${riddled(400, at)}`, redact)],
  ["an export", (at, redact) => exported(riddled(2400, at), redact)],
  ["an export that a key shortens", (at, redact) => exported(keyAnd(riddled(400, at)), redact)],
])("no part of a secret is left in %s, wherever the cut falls", async (_, shorten) => {
  const redact = createRedactor((await scratch(REDACTIONS).load()).config, { TYPESAFE_API_KEY: JUDGE_KEY });
  for (let at = 0; at < ROUND_CHARS; at += 5) expect(leaksIn(await shorten(at, redact)), `at ${at}`).toEqual([]);
});
