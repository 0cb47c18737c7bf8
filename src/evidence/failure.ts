export const FAILURE_KINDS = [
  "missing-tool",
  "missing-command",
  "missing-path",
  "permission",
  "timeout",
  "http",
  "edit-mismatch",
  "other",
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** Only this much of each end is read: a tool states its error first, and a shell command last. */
const TELLING_CHARS = 512;

/** First match wins, so the narrower wording comes first. */
const WORDINGS: readonly (readonly [FailureKind, RegExp])[] = [
  [
    "missing-command",
    /command not found|sh: (?:\d+: )?\S+: not found|is not recognized as|Missing script|명령을 찾을 수 없|未找到命令/i,
  ],
  ["timeout", /timed out|ETIMEDOUT|deadline exceeded|\bTimeout(?:Error|Exception)\b|시간 초과|超时/i],
  [
    "http",
    /\b(?:HTTP(?:\/[\d.]+| error)?|status(?: code)?|returned error):? [45]\d\d\b|\b[45]\d\d (?:Not Found|Forbidden)/i,
  ],
  ["permission", /\bEACCES\b|\bEPERM\b|permission denied|not permitted|access is denied|허가 거부|권한이 없|权限不够/i],
  [
    "missing-path",
    /\bENOENT\b|no such file|(?:file|path|directory) (?:\S+ )?(?:not found|does not exist)|그런 파일이나|没有那个文件/i,
  ],
];

const EXIT_CODES: ReadonlyMap<number | undefined, FailureKind> = new Map([
  [124, "timeout"],
  [126, "permission"],
  [127, "missing-command"],
]);

export function classifyFailure(text: string, exitCode: number | undefined): FailureKind {
  const telling = `${text.slice(0, TELLING_CHARS)}\n${text.slice(-TELLING_CHARS)}`;
  return EXIT_CODES.get(exitCode) ?? WORDINGS.find(([, wording]) => wording.test(telling))?.[0] ?? "other";
}
