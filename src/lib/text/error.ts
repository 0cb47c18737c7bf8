export function errorCode(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Causes can form a loop. */
const MAX_CAUSES = 5;

/** The error, then what caused it, and so on. */
export function causesOf(error: unknown): unknown[] {
  const chain = [error];
  for (let last = error; last instanceof Error && last.cause && chain.length < MAX_CAUSES; last = last.cause)
    chain.push(last.cause);
  return chain;
}
