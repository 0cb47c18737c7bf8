// Writes the JSON Schema, and the manual's tables of settings and commands.
import { fileURLToPath } from "node:url";
import { jsonSchemaText } from "../src/config/json-schema.ts";
import { updateFile } from "../src/lib/files/write.ts";
import { REFERENCE_PAGES, withTables } from "./references/pages.ts";

const inCheckout = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

await updateFile(inCheckout("jev-plugin.schema.json"), jsonSchemaText);
for (const page of REFERENCE_PAGES) await updateFile(inCheckout(page), (text = "") => withTables(text));
