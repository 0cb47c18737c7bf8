import { createHash } from "node:crypto";

/** 72 bits: a collision within one session is out of reach, and session entries stay small. */
const DIGEST_CHARS = 12;

/** A short, stable name for a text, for telling whether two are the same without keeping either. */
export function digest(text: string): string {
  // Not `hash`, which the Node of VS Code 1.90 lacks.
  return createHash("sha256").update(text).digest("base64url").slice(0, DIGEST_CHARS);
}
