import * as z from "zod";
import { plural } from "../../lib/text/words.ts";

export const reportSchema = z.object({
  ok: z.boolean(),
  project: z.string(),
  checks: z.array(
    z.object({
      name: z.string(),
      status: z.enum(["ok", "warning", "error"]),
      detail: z.string(),
      mend: z.string().optional(),
    }),
  ),
});

export type Report = z.infer<typeof reportSchema>;
export type Status = Report["checks"][number]["status"];

export const STATUS_WIDTH = "warning".length;

type Paint = (status: Status, text: string) => string;

export function checkLines({ name, status, detail, mend }: Report["checks"][number], paint?: Paint): string[] {
  const label = status.padEnd(STATUS_WIDTH);
  return [
    `${paint?.(status, label) ?? label} ${name}: ${detail}`,
    ...(mend ? [`${" ".repeat(STATUS_WIDTH)} Mend: ${mend}`] : []),
  ];
}

export function reportLines({ checks }: Report, paint?: Paint): string[] {
  const count = (wanted: Status): string => plural(checks.filter(({ status }) => status === wanted).length, wanted);
  return [...checks.flatMap((check) => checkLines(check, paint)), `${count("error")}, ${count("warning")}.`];
}
