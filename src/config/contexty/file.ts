import { join } from "node:path";
import * as z from "zod";
import { type ConfigLayer, readLayer } from "../layer.ts";
import type { FileKind } from "../project.ts";
import { noConsent, setting } from "../setting.ts";
import { contextySections } from "./schema.ts";

const unused = (): z.ZodOptional<z.ZodUnknown> =>
  setting(z.unknown().optional(), "Accepted for compatibility.", { project: noConsent, discarded: true });

/** opencode-contexty's settings file. Its values join the plugin's own, beneath those of the same scope. */
export const CONTEXTY_FILE: FileKind = {
  fileIn: (folder) => join(folder, "contexty.config.json"),
  schema: z.strictObject({ $schema: unused(), logging: unused(), hscmm: unused(), ...contextySections }),
};

export function readOwnContexty(home: string): Promise<ConfigLayer | undefined> {
  return readLayer(CONTEXTY_FILE.fileIn(join(home, ".config", "opencode")), "global", CONTEXTY_FILE.schema);
}
