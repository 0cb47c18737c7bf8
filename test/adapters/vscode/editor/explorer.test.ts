import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { estimateTokens, roughTokens } from "../../../../src/lib/text/tokens.ts";
import { launchChromium } from "../../../browser/chromium.ts";
import { sandbox } from "../../../support/real-host.ts";
import { transcript } from "../../../support/requests.ts";
import { bash, call } from "../../../support/scripted-model.ts";
import { numbered, project } from "../project.ts";
import { startEditor } from "./editor.ts";
import { openWindow } from "./window.ts";

let browser: Browser;
let editor: Awaited<ReturnType<typeof startEditor>>;

beforeAll(async () => {
  browser = await launchChromium();
  editor = await startEditor();
}, 120_000);
afterAll(() => Promise.all([browser?.close(), editor?.close()]));

/** The sidebar's default. */
const USUAL_WIDTH = 300;

async function open(path: string, { kind = "folder", width = 380, userAgent = undefined } = {}) {
  const window = await openWindow(browser, `${editor.url}/?${kind}=${encodeURIComponent(path)}`, userAgent);
  await window.showView(width);
  return window;
}

const RETRY = `import { setTimeout as wait } from "node:timers/promises";

const MAX_TRIES = 5;

export async function retry(work) {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries === MAX_TRIES) throw error;
      await wait(backoff(tries));
    }
  }
}

function backoff(tries) {
  return 100 * 2 ** tries;
}
`;

test("the round trip: what the agent read shows, and a removal and a selection reach its next request", async () => {
  const box = await sandbox({
    files: { "src/retry.js": RETRY, "src/upload.js": numbered("upload", 40), "notes.txt": numbered("stale", 9) },
    replies: [
      [
        call("read", { path: "notes.txt" }),
        call("read", { path: "src/upload.js" }),
        call("read", { path: "src/retry.js", offset: 5, limit: 6 }),
        bash("echo passed"),
      ],
      "Read.",
      "Done.",
      "Empty.",
    ],
  });
  const sent = () => transcript(box.model.requests.at(-1)).join("\n");
  const [window, agent] = await Promise.all([open(box.project), box.open()]);
  const { page, pane, row, rows } = window;

  await pane.getByText("run /jev context in the agent, or begin here").waitFor();
  await window.screenshot("empty");
  await pane.getByRole("button", { name: "Turn On for This Project" }).click();
  await pane.getByText(/No session yet|No files yet/).waitFor();

  await agent.prompt("Fix the upload retries");
  await expect
    .poll(rows)
    .toEqual([
      expect.stringMatching(/^src, ~\d+ tokens$/),
      expect.stringMatching(/^retry.js, lines 5-10 · ~\d+ tokens$/),
      expect.stringMatching(/^upload.js, full file · ~\d+ tokens$/),
      expect.stringMatching(/^notes.txt, full file · ~\d+ tokens$/),
      expect.stringMatching(/^Other results, 1 result/),
    ]);
  expect(sent()).toContain("stale 3");
  expect(sent()).not.toContain("100 * 2 ** tries");

  await row("retry.js").click();
  await window.status("Add lines 5-10 to context").waitFor();
  await expect.poll(window.tinted).toEqual([5, 6, 7, 8, 9, 10]);

  await window.remove("notes.txt");
  await window.select("function backoff", 3);
  await page.locator(".codelens-decoration").getByText("Add lines 16-18 to context").click();
  await expect.poll(window.tinted).toEqual([5, 6, 7, 8, 9, 10, 16, 17, 18]);

  await agent.prompt("Go on");
  expect(sent()).not.toContain("stale 3");
  expect(sent()).toContain("function backoff(tries) {\n  return 100 * 2 ** tries;\n}");
  expect(sent()).toContain("upload 3");

  await row("retry.js").locator(".monaco-tl-twistie").click();
  await row("lines 16-18").waitFor();
  await window.line("const MAX_TRIES").click();
  await page.locator(".codelens-decoration").waitFor({ state: "detached" });
  await window.screenshot("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator(".monaco-workbench.vs-dark").waitFor();
  await expect.poll(window.tinted).toEqual([5, 6, 7, 8, 9, 10, 16, 17, 18]);
  await window.screenshot("dark");

  await window.remove("lines 5-10", "Remove Part from Context");
  await expect.poll(window.tinted).toEqual([16, 17, 18]);

  await window.press(pane.locator(".pane-header"), "Reset Context");
  await window.answer("Reset");
  await expect.poll(rows).toEqual([expect.stringMatching(/^Other results/)]);
  await expect.poll(window.tinted).toEqual([]);
  await agent.prompt("And now?");
  expect(sent()).not.toMatch(/upload 3|100 \* 2|await work/);
  expect(sent()).toContain("tool: passed");
});

test("a file that is added before any session reaches the first one, unless that is undone", async () => {
  const box = await sandbox({ files: { "plan.txt": "the plan\n", "slip.txt": "a slip\n" }, replies: ["Read."] });
  const window = await open(box.project);
  const notice = window.page.locator(".notification-toast", { hasText: "pinned for every session" });
  await window.menu(window.file("slip.txt"), "Add to Context");
  await notice.getByRole("button", { name: "Undo" }).click();
  await notice.waitFor({ state: "detached" });
  await window.menu(window.file("plan.txt"), "Add to Context");
  await notice.waitFor();
  await window.pane.getByText("pin it for every session").waitFor();
  await window.screenshot("no-session");

  await box.run("Begin");
  const sent = transcript(box.model.requests.at(-1)).join("\n");
  expect(sent).toContain("the plan");
  expect(sent).not.toContain("a slip");
  await expect.poll(window.rows).toEqual([expect.stringMatching(/^plan.txt, full file · .* · pinned$/)]);
});

/** The texts that the model's last request has as pins. */
function pinsSent(box) {
  const request = transcript(box.model.requests.at(-1)).join("\n");
  return Array.from(request.matchAll(/<file>\n(.*?)\n<\/file>/gs), ([, text]) => text).sort();
}

test("a pinned selection follows its text, in the tree, the tint and the request", async () => {
  const box = await sandbox({ files: { "a.txt": numbered("row", 32) } });
  const rowsText = (from: number, to: number) =>
    numbered("row", to)
      .trim()
      .split("\n")
      .slice(from - 1)
      .join("\n");
  const [window, agent] = await Promise.all([open(box.project), box.open()]);
  const { page, row, rows } = window;
  await page.setViewportSize({ width: 1100, height: 900 });
  await agent.command("/ctx");
  await row("No files yet").waitFor();
  await window.file("a.txt").click();
  const pinFrom = async (text: string) => {
    await window.select(text, 5);
    await window.status("Add lines 20-24 to context").click();
  };

  await pinFrom("row 20");
  await expect.poll(window.tinted).toEqual([20, 21, 22, 23, 24]);
  await window.line("row 30").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText(numbered("new", 5));
  await expect.poll(window.tinted).toEqual([25, 26, 27, 28, 29]);
  await page.keyboard.press("Control+s");
  await expect.poll(rows).toEqual([expect.stringMatching(/^a.txt, lines 25-29 · .* · pinned$/)]);
  await agent.prompt("One");
  expect(pinsSent(box)).toEqual([rowsText(20, 24)]);

  // Another program takes two lines out, and the pin's first numbers now overlap it.
  const path = join(box.project, "a.txt");
  writeFileSync(path, numbered("new", 3) + numbered("row", 32));
  await window.line("new 5").waitFor({ state: "detached" });
  await expect.poll(window.tinted).toEqual([23, 24, 25, 26, 27]);
  await pinFrom("row 17");
  await expect.poll(rows).toEqual([expect.stringMatching(/^a.txt, lines 20-27/)]);
  await agent.prompt("Two");
  expect(pinsSent(box)).toEqual([rowsText(17, 21), rowsText(20, 24)]);

  await row("a.txt").locator(".monaco-tl-twistie").click();
  await window.remove("lines 20-24", "Remove Part from Context");
  await expect.poll(rows).toEqual([expect.stringMatching(/^a.txt, lines 23-27/)]);
  await agent.prompt("Three");
  expect(pinsSent(box)).toEqual([rowsText(20, 24)]);

  writeFileSync(path, numbered("row", 32).replace(`${rowsText(20, 24)}\n`, ""));
  await expect.poll(rows).toEqual([expect.stringMatching(/^a.txt, left out: its text was deleted/)]);
  await expect.poll(window.tinted).toEqual([]);
  await agent.prompt("Four");
  expect(pinsSent(box)).toEqual([]);
});

test("what leaves the tree leaves the request, however many pins gave it", async () => {
  const files = { "both.txt": "BOTH", "reset.txt": "RESET", "lib/kept.txt": "KEPT", "lib/gen/old.txt": "OLD" };
  const pins = ["both.txt", "reset.txt", "lib"].map((path) => ({ path }));
  const box = await sandbox({ files: { ...files, ".contexty/pins.json": { pins } } });
  const [window, agent] = await Promise.all([open(box.project), box.open()]);
  const { pane, row, rows } = window;
  const names = async () => (await rows()).map((label) => label.split(",")[0]);
  await agent.command("/ctx add @reset.txt @lib/kept.txt");
  await row("both.txt").waitFor();
  await window.menu(window.file("both.txt"), "Add to Context");
  const [id] = readdirSync(join(box.project, ".contexty/sessions")).filter((name) => !name.includes("."));
  await expect
    .poll(() => readFileSync(join(box.project, ".contexty/sessions", id, "pins.json"), "utf8"))
    .toContain("both");
  await agent.prompt("One");
  expect(pinsSent(box)).toEqual(["BOTH", "KEPT", "OLD", "RESET"]);

  for (const name of ["both.txt", "gen"]) {
    await window.remove(name);
  }
  writeFileSync(join(box.project, "lib/gen/new.txt"), "UNWANTED");
  writeFileSync(join(box.project, "lib/new.txt"), "NEW");
  await expect.poll(names).toEqual(["lib", "kept.txt", "new.txt", "reset.txt"]);
  await agent.prompt("Two");
  expect(pinsSent(box)).toEqual(["KEPT", "NEW", "RESET"]);

  await window.press(pane.locator(".pane-header"), "Reset Context");
  await window.answer("Reset");
  await expect.poll(names).toEqual(["No files yet"]);
  writeFileSync(join(box.project, "lib/later.txt"), "LATER");
  await agent.prompt("Three");
  expect(pinsSent(box)).toEqual([]);
  expect(await names()).toEqual(["No files yet"]);
});

test("files, folders and selections are added by menu, drag and status bar, and odd names stay text", async () => {
  const odd = "[x](command:y) $(bug) <b>.bin";
  const files = { "a.txt": numbered("a", 12), "설계 메모.txt": "메모\n", "docs/one.txt": "1\n", [odd]: "\0" };
  const { root, session } = await project(files);
  const own = await session("s1", []);
  const pinned = async () => (await own.pins.refresh()).map(({ path, lines }) => [path, lines?.from, lines?.to].join());
  const window = await open(root);
  const { page, row, file } = window;

  await file("설계 메모.txt").dragTo(row("No files yet"));
  await expect.poll(window.rows).toContainEqual(expect.stringMatching(/^설계 메모.txt, full file · .* · pinned$/));
  await window.menu(file("docs"), "Add to Context");
  await row("one.txt").waitFor();
  await window.remove("docs");
  await expect.poll(pinned).toEqual(["설계 메모.txt,,"]);

  await file("a.txt").click();
  await window.select("a 2", 2);
  await window.status("Add lines 2-3 to context").click();
  await expect.poll(window.tinted).toEqual([2, 3]);

  await window.select("a 8", 0);
  await page.keyboard.type("unsaved\n");
  await window.select("unsaved", 2);
  await page.locator(".codelens-decoration").getByText("Add lines 8-9 to context").waitFor();
  await window.menu(window.line("unsaved"), "Add Selection to Context");
  await window.answer("Save and Add");
  await expect.poll(pinned).toEqual(["설계 메모.txt,,", "a.txt,2,3", "a.txt,8,9"]);
  expect(readFileSync(join(root, "a.txt"), "utf8")).toContain("a 7\nunsaved\na 8");

  await window.menu(file(odd), "Add to Context");
  const notices = async () => (await window.notices()).map((text) => text.replaceAll("\u200b", ""));
  await expect.poll(notices).toContain(`Left out ${odd}: it is a binary file, and only text can be pinned.`);
});

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test("before any request, the tree shows what the session's rules will leave out of a folder, and why", async () => {
  const denying = { name: "careful", folderPermissions: [{ path: "*.env", access: "denied" }] };
  const box = await sandbox({
    files: {
      "app/retry.js": RETRY,
      "app/keys.txt": numbered("key", 3),
      "app/prod.env": "DENIED\n",
      "app/data.csv": numbered("a long line of a large file", 30_000),
      ".contexty/permissions.json": { presets: [{ name: "open" }, denying] },
    },
  });
  writeFileSync(join(box.project, "app/logo.png"), Buffer.from(PIXEL, "base64"));
  const [window, agent] = await Promise.all([open(box.project, { width: USUAL_WIDTH }), box.open()]);
  const { pane, row, rows } = window;
  await agent.command("/ctx add @app/retry.js @app/keys.txt");
  await row("keys.txt").waitFor();
  await window.menu(window.file("app"), "Add to Context");
  await expect.poll(window.notices).toEqual([expect.stringContaining("app/logo.png: it is an image")]);
  await window.open("keys.txt");
  await expect.poll(window.tinted).toEqual([1, 2, 3, 4]);

  await agent.command("/ban @app/keys.txt");
  await agent.command("/acpm switch careful");
  const size = roughTokens(estimateTokens(RETRY.trimEnd()));
  await expect
    .poll(rows)
    .toEqual([
      `app, ${size}`,
      expect.stringMatching(/^data.csv, left out: .* limit is 25,000/),
      "keys.txt, left out: it is banned by app/keys.txt",
      "logo.png, left out: it is an image, and only text can be pinned",
      "prod.env, left out: a permission rule denies reading it",
      `retry.js, full file · ${size} · pinned`,
    ]);
  await expect.poll(window.tinted).toEqual([]);
  await pane.locator(".pane-header").getByText(size).waitFor({ state: "attached" });
  await row("retry.js").locator(".codicon-pinned").waitFor();
  await row("keys.txt").locator(".codicon-warning").waitFor();
  await window.screenshot("left-out");

  await agent.prompt("Go on");
  expect(pinsSent(box)).toEqual([RETRY.trimEnd()]);
});

test("an image that is open in its preview is refused from the palette", async () => {
  const { root, session } = await project({});
  writeFileSync(join(root, "logo.png"), Buffer.from(PIXEL, "base64"));
  await session("s1", []);
  const window = await open(root);
  await window.row("No files yet").waitFor();
  await window.file("logo.png").click();
  await window.page.locator(".tab.active", { hasText: "logo.png" }).waitFor();
  await window.command("Add to Context");
  await expect.poll(window.notices).toContain("Left out logo.png: it is an image, and only text can be pinned.");
});

test.each([
  ["Delete", "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/130.0.0.0 Safari/537.36"],
  [
    "Meta+Backspace",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/130.0.0.0 Safari/537.36",
  ],
])("%s removes the row that has the focus, and no file", async (key, userAgent) => {
  const names = ["a.txt", "b.txt", "c.txt"];
  const { root, session } = await project(Object.fromEntries(names.map((name) => [name, "text\n"])));
  await session(
    "s1",
    names.map((path) => ({ path })),
  );
  const window = await open(root, { userAgent });
  const shown = async () => (await window.rows()).map((label) => label.split(",")[0]);

  await window.removeByKey("a.txt", { key, arrows: ["ArrowDown"], gone: "b.txt" });
  await expect.poll(shown).toEqual(["a.txt", "c.txt"]);
  await window.removeByKey("c.txt", { key });
  await expect.poll(shown).toEqual(["a.txt"]);
  expect(readdirSync(root)).toEqual(expect.arrayContaining(names));
});

test("each folder of a workspace has its sessions; a broken export and 10,000 parts leave the tree usable", async () => {
  const [one, two] = [await project({}), await project({})];
  const markup = "**b** <img src=x> $(bug).txt";
  await one.session("old", [{ path: markup }], "Earlier $(bug) work");
  await one.session("new", [{ path: "new.txt" }], "Later work");
  await two.session("other", [{ path: "other.txt" }], "Other work");
  const workspace = join(one.root, "both.code-workspace");
  const folders = [one.root, two.root].map((path) => ({ path }));
  writeFileSync(workspace, JSON.stringify({ folders }));
  const window = await open(workspace, { kind: "workspace" });
  const { pane, row } = window;
  await row("new.txt").waitFor();
  await row("other.txt").waitFor();

  await window.press(pane.locator(".pane-header"), "Select Session");
  await window.pick("Later work");
  await window.pick("(bug) work");
  await row(markup).waitFor();
  await row("new.txt").waitFor({ state: "detached" });

  writeFileSync(join(two.root, ".contexty/sessions/other/tool-parts.json"), '{"parts":[{"id":');
  await pane.getByText("The agent's next request writes it again.").waitFor();
  await row("other.txt").waitFor();
  await window.screenshot("workspace");

  const many = Array.from({ length: 10_000 }, (_, at) => ({ path: `d${at % 2}/f${at}.txt` }));
  await two.session("other", many);
  await row("d0").click();
  await window.remove("f0.txt");
  await row("f2.txt").waitFor();
});

test("the extension runs only once the workspace is trusted", async () => {
  const wary = await startEditor({ trustsAll: false });
  onTestFinished(wary.close);
  const { root, session } = await project({});
  await session("s1", [{ path: "read.txt" }]);
  const window = await openWindow(browser, `${wary.url}/?folder=${encodeURIComponent(root)}`);

  await window.status("Restricted Mode").click();
  const trust = window.page.getByRole("button", { name: /^Trust\b/ }).first();
  await trust.waitFor();
  expect(await window.pane.count()).toBe(0);
  await trust.click();
  await window.page.getByText("You trust this folder").click();
  await window.page.keyboard.press("Escape");
  await window.showView();
  await window.row("read.txt").waitFor();
});
