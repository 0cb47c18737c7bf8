import { chosenLogin, type HostLogin } from "../config/login.ts";
import type { RemoteProvider } from "../config/providers.ts";
import type { Config } from "../config/schema.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import type { Host } from "./installer.ts";

type OneOrMore<Item> = [Item, ...Item[]];

/** The login of each host that is signed in to this vendor, or else one that is signed out. */
export async function findLogins(
  provider: RemoteProvider,
  hosts: readonly Host[],
  around: Surroundings,
): Promise<OneOrMore<HostLogin>> {
  // A file that we cannot read gives its host no login either.
  const found = await Promise.all(hosts.map((host) => host.login?.(provider, around).catch(() => undefined)));
  const [first, ...rest] = found.flatMap((login) => (login?.isSignedIn ? [login] : []));
  return [first ?? { host: "OmO, senpi, pi or omp", isSignedIn: false }, ...rest];
}

/** `config` as each host with the chosen login sees it. With none chosen, no host's file is read. */
export async function withSavedLogins(
  config: Config,
  hosts: readonly Host[],
  around: Surroundings,
): Promise<OneOrMore<Config>> {
  const provider = chosenLogin(config);
  if (provider === undefined) return [config];
  const [first, ...rest] = await findLogins(provider, hosts, around);
  return [{ ...config, login: first }, ...rest.map((login) => ({ ...config, login }))];
}
