import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { infoFileIn } from "../../../../src/features/telemetry/id.ts";
import { NAME, placeCopy, put, registryWith } from "../../../features/update/registry.ts";
import { host } from "../../../support/host.ts";
import { GO_ONLINE, loopback } from "../../../support/loopback.ts";
import { sandbox } from "../../../support/real-host.ts";

const PATIENCE = { timeout: 40_000 };

const reportingTo = ({ url }) => ({
  config: { mode: "advise", telemetry: { endpoint: url } },
  env: { DO_NOT_TRACK: undefined },
});

async function installedFrom(registry, options) {
  const box = await sandbox({ plugin: false, extensions: [GO_ONLINE], replies: ["Done."], ...options });
  put(join(box.home, ".npmrc"), `registry=${registry.url}\naudit=false`);
  return { box, folder: placeCopy(join(box.home, `.${host.name}/agent`)) };
}

describe.skipIf(host.name === "omp")("a copy from the registry", () => {
  test("is announced and updated by the host with judging off, whatever the project's .npmrc says", async () => {
    const [registry, theirs] = [await registryWith("1.1.0"), await registryWith("6.6.6")];
    const config = { mode: "off", autoUpdate: true };
    const files = { ".npmrc": `registry=${theirs.url}`, "package.json": {} };
    const { box, folder } = await installedFrom(registry, { config, files });
    const session = await box.open();
    const shown = () => session.notifications.map(({ message }) => message).join("\n");

    await expect.poll(shown, PATIENCE).toMatch(/Jev 1.1.0 is installed|could not/);
    expect(shown()).toContain(`Jev 1.1.0 is available (this is 1.0.0).\n${host.name} update npm:${NAME}`);
    expect(shown()).toContain(host.name === "pi" ? "Type /reload" : "when the agent is idle");
    expect(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version).toBe("1.1.0");
    expect((await session.entries()).filter(({ customType }) => customType === "jev:update")).toMatchObject([
      { data: { status: "update", current: "1.0.0", available: "1.1.0" } },
    ]);
    expect(theirs.requests).toEqual([]);
  });

  test("lets the host work and quit while the registry and a telemetry collector hang", async () => {
    let npmGaveUp = false;
    const registry = await loopback((response) => response.on("close", () => (npmGaveUp = true)));
    const collector = await loopback(() => {});
    const session = await (await installedFrom(registry, reportingTo(collector))).box.open();
    await expect.poll(() => registry.requests, PATIENCE).toHaveLength(1);
    await session.prompt("Hello");
    expect(await session.quit()).toBe(0);
    expect(npmGaveUp).toBe(false);
    expect(collector.requests[0].body).toContain("jev_plugin_session_started");
  });

  test("is not checked in the host's offline mode, which stops telemetry too", async () => {
    const collector = await loopback();
    const { box } = await installedFrom(await registryWith("1.1.0"), { ...reportingTo(collector), extensions: [] });
    expect(await box.run("Hello")).toMatchObject({ answer: "Done.", stderr: expect.stringContaining("Jev: mode") });
    expect(existsSync(join(box.home, ".omo/jev-plugin-update.json"))).toBe(false);
    expect([collector.requests, existsSync(infoFileIn(box.home))]).toEqual([[], false]);
  });
});
