import { existsSync } from "node:fs";
import { join } from "node:path";
import yaml from "yaml";
import * as z from "zod";
import type { HostLogin } from "../../../config/login.ts";
import { type RemoteProvider, VENDORS } from "../../../config/providers.ts";
import { parseAs, parseJson } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import { readRows } from "../../../lib/sqlite/rows.ts";
import { isRedirected } from "../login.ts";

/** A command, a template or a variable's name. Only the host works these out. */
const INDIRECT_KEY = /^!|\$|^[A-Z][A-Z0-9_]*$/;

const credentialSchema = z.union([
  z.object({ access: z.string().min(1) }).transform(({ access }) => access),
  z.object({ key: z.string().min(1) }).transform(({ key }) => key),
]);
const modelsSchema = z.object({ providers: z.record(z.string(), z.object({ baseUrl: z.string().optional() })) });

interface Saved {
  readonly credential: unknown;
  readonly models: z.output<typeof modelsSchema> | undefined;
}

async function inJsonFiles(folder: string, id: string): Promise<Saved> {
  const [auth, models] = await Promise.all(
    ["auth.json", "models.json"].map((name) => readSmallFile(join(folder, name))),
  );
  return { credential: parseAs(z.record(z.string(), z.unknown()), auth)?.[id], models: parseAs(modelsSchema, models) };
}

async function inOmpDatabase(folder: string, id: string): Promise<Saved> {
  const database = join(folder, "agent.db");
  const rows = existsSync(database) ? [...readRows(database, "auth_credentials", ["provider", id])] : [];
  const data = rows.find(({ disabled_cause }) => !disabled_cause)?.data;
  const models = yaml.parse((await readSmallFile(join(folder, "models.yml"))) ?? "", { logLevel: "silent" });
  return { credential: parseJson(String(data)), models: modelsSchema.safeParse(models).data };
}

/** Reads a login from a host's agent folder, for `jev init` and `jev doctor`. It runs nothing. */
export async function savedLogin(host: string, folder: string, provider: RemoteProvider): Promise<HostLogin> {
  const id = VENDORS[provider].login;
  const { credential, models } = await (host === "omp" ? inOmpDatabase : inJsonFiles)(folder, id);
  const key = credentialSchema.safeParse(credential).data?.trim();
  if (!key || isRedirected(provider, [models?.providers[id]?.baseUrl])) return { host, isSignedIn: false };
  return { host, isSignedIn: true, key: INDIRECT_KEY.test(key) ? undefined : key };
}
