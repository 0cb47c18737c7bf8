import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { setValue } from "../../lib/files/jsonc-edit.ts";
import { parseAs } from "../../lib/files/parse.ts";
import { updateFile } from "../../lib/files/write.ts";
import type { Sender } from "./queue.ts";

const infoSchema = z.object({ installId: z.uuid().catch(() => randomUUID()), runCount: z.int().min(0).catch(0) });

export function infoFileIn(home: string): string {
  return join(home, ".omo", "jev-plugin-info.jsonc");
}

/** Counts one more run, and makes the install id on the first. Whatever else the file holds stays. */
export async function countRun(home: string): Promise<Sender | undefined> {
  let sender: Sender | undefined;
  await updateFile(infoFileIn(home), (current) => {
    const text = current?.trim() ? current : "{}\n";
    const info = parseAs(infoSchema, text);
    if (info === undefined) throw new Error("it is not a JSONC object; mend or delete it");
    sender = { installId: info.installId, runCount: info.runCount + 1 };
    return Object.entries(sender).reduce((edited, [key, value]) => setValue(edited, [key], value), text);
  });
  return sender;
}
