import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { expect, vi } from "vitest";
import { CHECKOUT } from "../../../support/host.ts";

const COMMAND = process.env.JEV_TEST_CODE_SERVER ?? "code-server";
const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "window.autoDetectColorScheme": true,
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "typescript.disableAutomaticTypeAcquisition": true,
};

/** code-server on loopback, with a scratch HOME and the built extension installed as a user would. */
export async function startEditor({ trustsAll = true } = {}) {
  const home = mkdtempSync(join(tmpdir(), "jev-editor-"));
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));
  const env = {
    HOME: home,
    // conda-forge's launcher takes `node` from the PATH, and needs the one beside it.
    PATH: [...(isAbsolute(COMMAND) ? [dirname(COMMAND)] : []), process.env.PATH].join(delimiter),
    // No marketplace.
    EXTENSIONS_GALLERY: "{}",
  };
  const args = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const vsix = join(CHECKOUT, "dist/context-explorer.vsix");
  await promisify(execFile)(COMMAND, [...args, "--install-extension", vsix], { env });

  args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--ignore-last-opened");
  args.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
  if (trustsAll) args.push("--disable-workspace-trust");
  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(COMMAND, args, { env, detached: true });
  const closed = once(server, "exit");
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  const close = async () => {
    if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await closed;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)/;
  try {
    await vi.waitFor(() => expect(log).toMatch(listening), 60_000);
  } catch (error) {
    await close();
    throw error;
  }
  return { url: listening.exec(log)?.[1], close };
}
