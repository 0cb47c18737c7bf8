import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { summariseText } from "../../../src/features/logs/summary.ts";
import { scratch } from "../../config/scratch.ts";
import { REQUEST } from "../../router/place.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { configFor, judgeServer } from "../../support/scenario.ts";

const SECRET = "Zq7madeUp9Value2x";
/** The forms reported in https://github.com/NousResearch/hermes-agent/issues/43666. */
const REPORTED = [
  "postgresql+asyncpg://shop:\u00a7@db.example.test:5432/shop",
  "redis://:\u00a7@cache.example.test:6379",
  "mysql://shop:ab@\u00a7@db.example.test/shop",
  "MAPS_API_KEY=\u00a7",
  "host=db user=shop password=\u00a7",
  "PGPASSWORD=\u00a7 psql",
  "DB_PASS=\u00a7",
  "Server=db;Uid=shop;Pwd=\u00a7;",
  "mysql -u shop -p\u00a7 shop",
  "curl -u shop:\u00a7 https://api.example.test",
  "CREATE USER shop WITH PASSWORD '\u00a7'",
  "{'password': '\u00a7'}",
  "STRIPE_KEY=\u00a7",
  "the password is \u00a7",
].map((frame) => frame.replace("§", SECRET));

const keyLines = async (log) =>
  JSON.parse(
    (await jevInProcess(["tls", "--json", "--exit-code", "1", "--max-lines", "1000"], { ...scratch(), stdin: log }))
      .stdout,
  ).lines.map(({ text }) => text);

test("no reported form of a secret is in a key line or a judge's request", async () => {
  const pair = ["web-1  | - name: DB_PASSWORD", `web-1  |   value: ${SECRET}`];
  const lines = await keyLines([...REPORTED.map((line) => `error: ${line}`), ...pair].join("\n"));
  expect(lines.filter((line) => line.includes("REDACTED"))).toHaveLength(REPORTED.length + 1);

  const judge = await judgeServer();
  const stdin = REPORTED.map((intent) => JSON.stringify({ ...REQUEST, intent })).join("\n");
  await jev(["cli", "--provider", "typesafe"], { ...scratch(configFor(judge)), stdin });
  expect(judge.requests).toHaveLength(REPORTED.length);
  expect(JSON.stringify([lines, judge.requests])).not.toContain(SECRET);
});

const BODY = createHash("shake256", { outputLength: 280 }).update("made up").digest("base64");
const PEM = ["-----BEGIN EC KEY-----", ...(BODY.match(/.{1,64}/g) ?? []), "-----END EC KEY-----"];
/** Any twelve characters of the key's body. */
const PIECES = PEM.slice(1, -1).flatMap((line) => line.match(/[A-Za-z\d]{12}/g) ?? []);
const leaked = (text) => PIECES.filter((piece) => text.includes(piece));

const PREFIXES = {
  none: (line) => line,
  compose: (line) => `\u001b[36mweb-1  |\u001b[0m ${line}\ndb-1   | ready`,
  timestamp: (line) => `2026-01-02 03:04:05,678 ERROR [main] ${line}\r`,
  diff: (line) => `+${line}`,
  "line number": (line, at) => `certs/key.pem:${at + 1}:${line}`,
  "JSON line": (line) => JSON.stringify({ log: `${line}\n`, stream: "stderr" }).replaceAll("/", "\\/"),
  "source code": (line) => `  "${line}\\n" +`,
};

test.each(Object.entries(PREFIXES))("no part of a key is shown with the prefix: %s", (_, prefix) => {
  for (const part of [PEM, PEM.slice(0, -1), PEM.slice(2), PEM.slice(-2)]) {
    const log = [...part.map(prefix), "error: cannot load /etc/ssl/private/server/key"].join("\n");
    const shown = summariseText(log, { exitCode: 1 }).lines.map(({ text }) => text);
    expect(leaked(shown.join("\n"))).toEqual([]);
    expect(shown.at(-1)).toBe("error: cannot load /etc/ssl/private/server/key");
  }
});

test("jev tls hides a key far from the log's end, and one in a JSON string", async () => {
  const filler = Array.from({ length: 9000 }, (_, at) => `step ${at} of a long build`);
  const log = [...PEM.map(PREFIXES.timestamp), ...filler, `error: ${JSON.stringify(PEM.slice(1).join("\n"))}`];
  const lines = await keyLines(log.join("\n"));
  expect(lines.join("\n")).toMatch(/ERROR \[main\] __JEV_REDACTED.*error: "__JEV_REDACTED/s);
  expect(leaked(lines.join("\n"))).toEqual([]);
});
