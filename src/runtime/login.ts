import { chosenLogin, type HostLogin } from "../config/login.ts";
import type { RemoteProvider } from "../config/providers.ts";
import type { Config } from "../config/schema.ts";
import { logError } from "../lib/debug/log.ts";
import { waitFor } from "../lib/wait.ts";
import type { Harness } from "./harness.ts";

/** A host reads a login from its own disk. The bound is for one that asks a password manager, or hangs. */
const LOGIN_WAIT_MS = 1000;

/** Undefined where the harness has no logins, fails or is late. Never rejects. */
export async function askForLogin(harness: Harness, provider: RemoteProvider): Promise<HostLogin | undefined> {
  let login: HostLogin | undefined;
  const ask = async (): Promise<void> => {
    login = await harness.login?.(provider);
  };
  // The host's error may quote a key that no redactor knows yet.
  const asked = ask().catch(() => logError("a login", new Error("the host failed to read it")));
  await waitFor(asked, LOGIN_WAIT_MS, undefined);
  return login;
}

/** `config` with the chosen login as it is now. The harness is not asked for a login that the user has not chosen. */
export async function withLogin(harness: Harness, config: Config): Promise<Config> {
  const provider = chosenLogin(config);
  if (provider === undefined || harness.login === undefined) return config;
  const login = (await askForLogin(harness, provider)) ?? config.login ?? { host: "the host", isSignedIn: false };
  return { ...config, login };
}
