import { hash } from "node:crypto";

/** 72 bits: a collision within one session is out of reach, and session entries stay small. */
const DIGEST_CHARS = 12;

/** A short, stable name for a text, for telling whether two are the same without keeping either. */
export function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, DIGEST_CHARS);
}
