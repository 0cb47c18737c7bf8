import { InvalidArgumentError, Option } from "commander";
import { ROUTER_SPELLINGS, routerProviderSchema } from "../../config/providers.ts";

/** Takes the router's spelling, and gives a `Provider`. */
export function providerOption(about: string): Option {
  return new Option("--provider <name>", about).choices(ROUTER_SPELLINGS).argParser((typed) => {
    const provider = routerProviderSchema.safeParse(typed).data;
    if (provider) return provider;
    throw new InvalidArgumentError(`Allowed choices are ${ROUTER_SPELLINGS.join(", ")}.`);
  });
}

/** Parses an option's value. */
export function wholeNumber(min: number, max = Infinity): (typed: string) => number {
  const range = max === Infinity ? `above ${min - 1}` : `from ${min} to ${max}`;
  return (typed) => {
    if (/^\d+$/.test(typed) && Number(typed) >= min && Number(typed) <= max) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}
