import { isCancel } from "@clack/prompts";

export class Cancelled extends Error {}

/** A prompt's answer. Ctrl-C and Escape throw `Cancelled`. */
export async function answer<Value>(prompt: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const value = await prompt;
  if (isCancel(value)) throw new Cancelled();
  return value as Exclude<Value, symbol>;
}
