import { join } from "node:path";
import * as z from "zod";
import { readSmallFile } from "../../../lib/files/read.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { toml } from "../../../setup/formats/toml.ts";
import { codexHome } from "./sessions/skills.ts";

/** It gains a table for each project and each hook. */
const MAX_CONFIG_BYTES = 4 * 1024 * 1024;

const configSchema = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).catch({}),
  plugins: z.record(z.string(), z.object({ enabled: z.boolean().optional() })).catch({}),
});

export const codexConfigFile = (around: Surroundings): string => join(codexHome(around), "config.toml");

/** Rejects if the file cannot be read. */
export async function readCodexConfig(around: Surroundings): Promise<z.output<typeof configSchema>> {
  return configSchema.parse(toml.parse((await readSmallFile(codexConfigFile(around), MAX_CONFIG_BYTES)) ?? ""));
}
