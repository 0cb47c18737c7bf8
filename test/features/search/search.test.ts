import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { answerText } from "../../../src/features/search/format.ts";
import { connect } from "../../judge/connect.ts";
import { blind, knowing, SOURCES, seeded } from "./judges.ts";
import { pathsOf, project } from "./project.ts";

const JAPANESE = "請求書の合計はどこで計算しますか";

test.each(["jev_compatible", "respan-ai"])("a confident %s judge reorders, drops and chooses", async (selected) => {
  const { find } = project();
  expect(pathsOf(await find("retry upload"))).toEqual(["src/banner.ts", "src/backoff.ts"]);
  const { judge, requests } = await connect(knowing("growDelay"), { selected });
  const results = [{ path: "src/backoff.ts" }];
  expect(await find("retry upload", { judge })).toMatchObject({ ranking: "judge", results });
  expect(requests).toHaveLength(1);
  expect(await find("待機時間を延ばす場所", { judge })).toMatchObject({ ranking: "outline", results });
  expect(requests).toHaveLength(3);
  // A paraphrase whose word occurs, but only in the wrong file.
  expect(await find("lines", { judge })).toMatchObject({ ranking: "outline", results });
  expect(requests).toHaveLength(5);
});

const coin = seeded(7);
test.each([
  ["always yes", blind(() => 1)],
  ["always a half", blind(() => 0.5)],
  ["always a faint no", blind(() => 0.25)],
  ["always no", blind(() => 0)],
  ["random", blind(seeded(1))],
  ["a coin", blind(() => Math.round(coin()))],
  ["garbled", () => ({ body: "<html>" })],
  ["out of range", blind(() => 7)],
  ["failing", () => ({ status: 500 })],
])("a judge that is %s leaves the local ranking", async (_name, handler) => {
  const { find } = project();
  const { judge, requests } = await connect(handler);
  for (const query of ["retry upload", "sumInvoice", JAPANESE, "delay", "upload"]) {
    const before = requests.length;
    const [{ results }, judged] = [await find(query), await find(query, { judge })];
    expect(judged).toMatchObject({ ranking: "local", results });
    expect(judged.notes[0]).toMatch(/judge/i);
    expect(requests.length - before).toBeLessThanOrEqual(2);
  }
  expect(requests.length).toBeGreaterThan(0);
});

test("it says when nothing fits, and asks for words when no judge can choose", async () => {
  const { find } = project();
  const { judge } = await connect(knowing("nowhere at all"));
  expect(answerText(await find("retry upload", { judge }))).toMatch(/^Nothing fits.*\nThe judge rejected/);
  expect(answerText(await find(JAPANESE))).toMatch(/^Nothing fits.*local.*\n.*Search again with words/);
});

test("among thousands of files, the judge picks a group and then a file", async () => {
  const filler = Array.from({ length: 2500 }, (_, at) => [`pkg${at % 40}/part${at}.ts`, `function step${at}() {}\n`]);
  const { find } = project({ ...Object.fromEntries(filler), "pkg7/part9000.ts": SOURCES["src/invoice.ts"] });
  const { judge, requests } = await connect(knowing("sumInvoice"));
  expect(await find(JAPANESE, { judge })).toMatchObject({
    ranking: "outline",
    results: [{ path: "pkg7/part9000.ts" }],
  });
  expect(requests).toHaveLength(2);
});

test("a hanging judge is given up on, and an abort ends the wait", async () => {
  const { find } = project();
  const stop = new AbortController();
  const { judge } = await connect(() => {
    stop.abort(new Error("Esc"));
    return { fail: "hang" };
  });
  await expect(find("retry upload", { judge, signal: stop.signal })).rejects.toThrow("Esc");
  expect(await find("retry upload", { judge })).toMatchObject({
    ranking: "local",
    notes: ["The judge did not answer in time."],
  });
});

test("neither an unreadable file nor the end of a long PEM block is sent", async () => {
  const body = `${"QUJD".repeat(16)}\n`.repeat(60);
  const pem = `const pem = \`-----BEGIN PRIVATE KEY-----\n${body}TEFTVA==\n-----END PRIVATE KEY-----\`;\nretry(upload);\n`;
  const { find } = project({ ...SOURCES, "src/tls.ts": pem });
  const { judge, requests } = await connect(knowing("banner"));
  const options = { judge, mayRead: (path) => !path.endsWith("backoff.ts") };
  for (const query of ["retry upload", JAPANESE]) await find(query, options);
  const sent = requests.map(({ raw }) => raw).join();
  expect(sent).toContain("retry(upload)");
  expect(sent).not.toMatch(/backoff|growDelay|QUJD|TEFTVA/);
});

test("bad input is refused with its mend", async () => {
  const { find, root } = project();
  symlinkSync(dirname(root), join(root, "out"));
  await expect(find(" ")).rejects.toThrow("empty");
  await expect(find("x".repeat(501))).rejects.toThrow("500");
  await expect(find("retry", { path: "missing" })).rejects.toThrow("does not exist");
  for (const path of ["..", "out", dirname(root)]) await expect(find("retry", { path })).rejects.toThrow("outside");
});

test("the answer is bounded, and counts the files skipped for size", async () => {
  const wide = `// retry ${"upload ".repeat(30)}\n`.repeat(40);
  const files = Array.from({ length: 10 }, (_, at) => [`wide${at}.ts`, wide]);
  const { find } = project({ ...Object.fromEntries(files), "huge.ts": wide.repeat(10) });
  const result = await find("retry upload");
  const [{ startLine, endLine, excerpt }] = result.results;
  expect(excerpt.split("\n")).toEqual(wide.split("\n").slice(startLine - 1, endLine));
  expect(answerText(result).length).toBeLessThan(13_000);
  expect(answerText(result)).toMatch(
    /^10 results.*1 file skipped for size.\nSource not searched, for its size.*: huge.ts\./,
  );
});
