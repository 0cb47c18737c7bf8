import * as z from "zod";
import { plural } from "../../text/terminal.ts";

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

const STATUS_WIDTH = "warning".length;

export function reportLines({ checks }: Report, paint = (_status: Status, text: string): string => text): string[] {
  const count = (wanted: Status): string => plural(checks.filter(({ status }) => status === wanted).length, wanted);
  return [
    ...checks.flatMap(({ name, status, detail, mend }) => [
      `${paint(status, status.padEnd(STATUS_WIDTH))} ${name}: ${detail}`,
      ...(mend ? [`${" ".repeat(STATUS_WIDTH)} Mend: ${mend}`] : []),
    ]),
    `${count("error")}, ${count("warning")}.`,
  ];
}
