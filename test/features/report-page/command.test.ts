import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../config/scratch.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { CHECKOUT } from "../../support/host.ts";
import { custom, drawn, FALSE_CLAIM, honest, projectWith } from "./sessions.ts";

test("the page is private, replaces an earlier one, and is drawn past torn and empty files", async () => {
  const place = projectWith(FALSE_CLAIM, honest("tax"), []);
  const [first, second, third] = place.files;
  put(first, `${readFileSync(first)}{"type":"mess\n`);
  put(second, readFileSync(second).subarray(0, -40));
  put(third, "");
  put(join(place.cwd, "report.html"), "");
  expect((await drawn(place, first)).stdout).toContain("(1 session, 1 request, 1 card)");
  const { stdout, stderr, file } = await drawn(place);
  expect(stdout).toContain("(2 sessions, 2 requests, 1 card)");
  expect(stderr.match(/0\.jsonl: skipped line/g)).toHaveLength(1);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(place.cwd).sort()).toEqual([".git", "report.html"]);
});

test("no file but an earlier report is replaced", async () => {
  const place = projectWith(FALSE_CLAIM);
  const [session] = place.files;
  const before = readFileSync(session, "utf8");
  const own = { "index.html": "<!doctype html>\n<p>Mine", "notes.txt": "Mine", "__init__.py": "" };
  for (const [name, text] of Object.entries(own)) put(join(place.cwd, name), text);
  symlinkSync(session, join(place.cwd, "link.html"));
  symlinkSync("gone", join(place.cwd, "dangling.html"));
  for (const name of [session, ...Object.keys(own), "link.html", "dangling.html", ".git"]) {
    expect(await jevInProcess(["report", "--html", name], place)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`${name} exists and is not a report, so it was left alone`),
    });
  }
  expect(readFileSync(session, "utf8")).toBe(before);
  for (const [name, text] of Object.entries(own)) expect(readFileSync(join(place.cwd, name), "utf8")).toBe(text);
});

test.each([
  ["no session", undefined, "No saved session was found"],
  ["an empty file", "", "named.jsonl"],
  ["a file that is no session", "hello\n", "named.jsonl"],
  ["a session with no request", '{"type":"session","version":3,"id":"s","cwd":"/p"}\n', "No session with a request"],
])("with %s, it says so and writes nothing", async (_, text, message) => {
  const place = projectWith();
  if (text !== undefined) put(join(place.cwd, "named.jsonl"), text);
  const named = text === undefined ? [] : ["named.jsonl"];
  const result = await jevInProcess(["report", "--html", "out.html", ...named], place);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(join(place.cwd, "out.html"))).toBe(false);
});

test("the text report counts the cards that were shown, by reason", async () => {
  const card = (key, reasons) => custom("jev:card", { key, title: "Jev: Look.", lines: [], reasons });
  const place = projectWith([...FALSE_CLAIM, card("a", ["claim", "weakened"]), card("b", ["claim"]), card("old")]);
  expect((await jevInProcess(["report"], place)).stdout).toContain("Cards shown: 3 (2 claim, 1 weakened)");
  const { cards } = JSON.parse((await jevInProcess(["report", "--json"], place)).stdout);
  expect(cards).toEqual({ shown: 3, reasons: { claim: 2, weakened: 1 } });
});

test("only the page's script holds the chart library, and only the command holds the page", () => {
  const dist = join(CHECKOUT, "dist");
  const holding = (text) =>
    readdirSync(dist).filter((name) => name.endsWith(".js") && readFileSync(join(dist, name), "utf8").includes(text));
  expect(holding("u-cursor-x")).toEqual(["report-page.js"]);
  expect(holding("report-style.css")).toEqual(["main.js"]);
});
