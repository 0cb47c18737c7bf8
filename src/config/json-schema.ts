import * as z from "zod";
import { configSchema } from "./schema.ts";

/** The text of jev-plugin.schema.json, for editors. */
export function jsonSchemaText(): string {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
  return `${JSON.stringify({ title: "omo-jev-plugin settings", allowTrailingCommas: true, ...schema }, null, 2)}\n`;
}
