import { InvalidArgumentError, Option } from "commander";
import { PROVIDERS } from "../../config/routing-file.ts";

export function providerOption(about: string): Option {
  return new Option("--provider <name>", about).choices(PROVIDERS);
}

/** Parses an option's value. */
export function wholeNumber(min: number, max = Infinity): (typed: string) => number {
  const range = max === Infinity ? `above ${min - 1}` : `from ${min} to ${max}`;
  return (typed) => {
    if (/^\d+$/.test(typed) && Number(typed) >= min && Number(typed) <= max) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}
