import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { serve } from "../../../judge/connect.ts";
import { jev } from "../../../support/cli.ts";
import { host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { newNotes } from "../../../support/requests.ts";
import { PLUGIN_CONFIG, writeFiles } from "../../../support/sandbox.ts";

/** Shaped like no secret, so that only knowing it can redact it. */
const LOGIN = "made-up-plain-words";
const AGENT = `.${host.name}/agent`;
const CONFIG = '{\n  // Mine.\n  "mode": "advise",\n  "display": { "startup": false }\n}\n';

/** Hands the vendors' requests to loopback, and lets nothing else leave. `/sign` stands in for omp's login dialog. */
const onLoopback = (url) => `export default (pi) => {
  const real = globalThis.fetch;
  globalThis.fetch = (to, init) => {
    const { hostname, origin, pathname } = new URL(to.url ?? to);
    if (hostname === "127.0.0.1") return real(to, init);
    if (!/decisions$|systemone$/.test(pathname)) return Promise.reject(new Error("offline"));
    return real("${url}" + pathname, { ...init, headers: { ...init.headers, "x-meant-for": origin } });
  };
  pi.registerCommand("sign", { handler: async (key, { modelRegistry: { authStorage } }) => {
    await (key ? authStorage.set("openrouter", { type: "api_key", key }) : authStorage.remove("openrouter"));
  } });
};`;

async function setUp(options = {}) {
  const vendor = await serve(() => ({ answers: { skill__0: 0.9, skill_fits: 0.9 } }));
  const box = await sandbox({
    config: CONFIG,
    skills: { "pdf-forms": "Fill in PDF forms" },
    extensions: [onLoopback(vendor.url)],
    replies: Array(6).fill("Done."),
    ...options,
  });
  const save = (key) => {
    const login = { type: "oauth", access: key, refresh: "", expires: Number.MAX_SAFE_INTEGER };
    writeFiles(box.home, { [`${AGENT}/auth.json`]: key ? { openrouter: login } : {} });
  };
  return { vendor, box, save };
}

test("a login is used once it is chosen, until it is gone, and is written nowhere", async () => {
  const { vendor, box, save } = await setUp({ env: { JEV_DEBUG: "1" } });
  save(LOGIN);
  const session = await box.open();
  const sign = (key) => (host.name === "pi" ? save(key) : session.command(`/sign ${key}`));
  await sign(LOGIN);
  await session.prompt("Say hello");
  expect([vendor.requests, vendor.pings]).toEqual([[], []]);

  const shown = session.command("/jev judge");
  await vi.waitFor(() => expect(session.menus).toHaveLength(1), 5000);
  const [{ options, pick }] = session.menus;
  expect(options).toEqual([expect.stringContaining("your OpenRouter login"), expect.stringContaining("embedded")]);
  pick(options[0]);
  expect((await shown).join()).toContain("without the key");
  expect(readFileSync(join(box.home, PLUGIN_CONFIG), "utf8")).toMatch(/\/\/ Mine\..*"hostLogin": "openrouter"/s);
  expect((await session.command("/jev status")).join()).toMatch(/openrouter\.ai.* key: your OpenRouter login in/);
  const doctor = await jev(["doctor", "--no-json"], { cwd: box.project, home: box.home });
  expect(doctor.stdout).toContain(`key: your OpenRouter login in ${host.name}`);

  await session.prompt(`Say ${LOGIN} twice`);
  expect(vendor.requests).toMatchObject([
    { headers: { authorization: `Bearer ${LOGIN}`, "x-meant-for": "https://openrouter.ai" } },
  ]);
  expect(vendor.requests[0].raw).not.toContain(LOGIN);

  await sign("");
  await session.prompt("Thank you for that");
  await session.prompt("Now say goodbye");
  expect(vendor.requests).toHaveLength(1);
  expect(session.notifications.filter(({ level }) => level === "warning")).toMatchObject([
    { message: expect.stringMatching(/OpenRouter login in \w+ is gone, so the embedded judge answers/) },
  ]);
  expect((await session.command("/jev status")).join()).toMatch(/embedded judge.*is gone/s);

  await sign(`${LOGIN}-again`);
  await session.prompt("Say one more thing");
  expect(vendor.requests.at(-1).headers.authorization).toBe(`Bearer ${LOGIN}-again`);
  await session.command("/jev judge local");
  await session.prompt("Say the last thing");
  expect(vendor.requests).toHaveLength(2);

  await session.quit();
  const ours = readdirSync(box.home, { recursive: true, withFileTypes: true })
    .map((file) => (file.isFile() ? join(file.parentPath, file.name) : ""))
    .filter((path) => path.slice(box.home.length).includes("jev"))
    .map((path) => readFileSync(path, "utf8"));
  expect(ours.join()).toContain("Asked respan/span-01-lite");
  const entries = box.entries().filter(({ type }) => type === "custom");
  expect(JSON.stringify([ours, entries, session.notifications, session.stderr, doctor])).not.toContain(LOGIN);
});

test("with the login gone, no variable stands in, and the embedded judge advises", async () => {
  const { vendor, box } = await setUp({
    config: { mode: "advise", provider: { selected: "respan-ai", hostLogin: "openrouter" } },
    env: { OPENROUTER_API_KEY: "another-account" },
  });
  const { stderr } = await box.run(["Fill in this PDF form", "Thank you for that"]);
  expect(stderr.match(/is gone/g)).toHaveLength(1);
  expect(newNotes(box.model.requests)[0]).toEqual([expect.stringContaining("pdf-forms")]);
  expect(vendor.requests).toEqual([]);
});

test("a gateway's key is not taken for the vendor's", async () => {
  const { vendor, box, save } = await setUp();
  save(LOGIN);
  const models = `${AGENT}/models.${isOmp ? "yml" : "json"}`;
  const { providers } = JSON.parse(readFileSync(join(box.home, models), "utf8"));
  writeFiles(box.home, { [models]: { providers: { ...providers, openrouter: { baseUrl: vendor.url } } } });
  const session = await box.open();
  if (isOmp) await session.command(`/sign ${LOGIN}`);
  expect((await session.command("/jev judge openrouter")).join()).toContain("not signed in to OpenRouter");
  expect(readFileSync(join(box.home, PLUGIN_CONFIG), "utf8")).toBe(CONFIG);
});

test.skipIf(host.name !== "pi")("a TypeSafe login serves Jev from the first prompt", async () => {
  const { vendor, box } = await setUp({ config: { mode: "advise", provider: { hostLogin: "typesafe" } } });
  writeFiles(box.home, { [`${AGENT}/auth.json`]: { typesafe: { type: "api_key", key: LOGIN } } });
  await box.run("Say hello");
  expect(vendor.requests).toMatchObject([
    { headers: { authorization: `Bearer ${LOGIN}`, "x-meant-for": "https://api.typesafe.ai" } },
  ]);
});
