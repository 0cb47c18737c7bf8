import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { SECRET_PLACEHOLDER } from "../src/lib/redaction/redact.ts";
import { readJsonLines } from "./data.ts";
import type { Judging } from "./judging.ts";
import type { Row } from "./table.ts";

const TALKS_OF_SECRETS = /passw|passphrase|token|secret|credential|api[ _-]?key|auth|비밀번호|토큰|密码|令牌/i;
const MOST_CHANGED = 0.01;
/** Each is repeated, to make the text on which a careless search would take quadratic time. */
const WORST_CASES = ["password=a(", 'token "', "key ", "password is ", "secret_", "<password>", "密码", "pw:\\\\"];
const WORST_CHARS = 250_000;

const withRequest = z.object({ request: z.string().nullish() });

function requestsIn(dataDir: string): string[] {
  const files = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?:cases|trajectories)[\d-]*\.jsonl$/.test(name),
  );
  const rows = files.flatMap((name) => readJsonLines(join(dataDir, name), withRequest));
  return [...new Set(rows.flatMap(({ request }) => request ?? []))];
}

/** Every change counts against the rules, though some requests do hold a password or a key. */
export async function measureRedaction(dataDir: string, { redact }: Judging): Promise<Row[]> {
  const requests = requestsIn(dataDir);
  const changed = (texts: string[]): number => texts.filter((text) => redact(text) !== text).length;
  const share = (texts: string[]): string => `${changed(texts)} of ${texts.length}`;
  const length = (texts: string[]): number => texts.join("").length;
  const kept = requests.map((text) => redact(text).replaceAll(SECRET_PLACEHOLDER, ""));
  const slowest = (chars: number): string => {
    const times = WORST_CASES.map((piece) => {
      const startedAt = performance.now();
      redact(piece.repeat(chars / piece.length));
      return performance.now() - startedAt;
    });
    return `${Math.round(Math.max(...times))} ms`;
  };
  return [
    {
      measure: "requests changed",
      value: share(requests),
      target: `${MOST_CHANGED * 100}%`,
      met: changed(requests) <= MOST_CHANGED * requests.length,
    },
    { measure: "of those that talk of secrets", value: share(requests.filter((text) => TALKS_OF_SECRETS.test(text))) },
    { measure: "characters hidden", value: `${length(requests) - length(kept)} of ${length(requests)}` },
    ...[WORST_CHARS, 4 * WORST_CHARS].map((chars) => ({
      measure: `worst case, ${chars} characters`,
      value: slowest(chars),
    })),
  ];
}
