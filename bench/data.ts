import { readFileSync } from "node:fs";
import * as z from "zod";

/** Reads one value a line. A line that does not fit the schema throws, naming the file and the line. */
export function readJsonLines<Value>(path: string, schema: z.ZodType<Value>): Value[] {
  const lines = new TextDecoder().decode(readFileSync(path)).split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      return [schema.parse(JSON.parse(line))];
    } catch (error) {
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
      throw new Error(`${path}:${index + 1}: ${reason}`, { cause: error });
    }
  });
}
