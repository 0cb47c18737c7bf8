import { fileURLToPath } from "node:url";
import { jsonSchemaText } from "../src/config/json-schema.ts";
import { updateFile } from "../src/lib/files/write.ts";

await updateFile(fileURLToPath(new URL("../jev-plugin.schema.json", import.meta.url)), jsonSchemaText);
