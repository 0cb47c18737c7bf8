import { withCommas } from "../../../lib/text/words.ts";

const DAY_MS = 86_400_000;
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const DAY_AND_CLOCK = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

export const count = (amount: number, noun: string): string =>
  `${withCommas(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const compact = (amount: number): string => COMPACT.format(amount);
const clock = (time: number | undefined): string => (time === undefined ? "" : CLOCK.format(time));
export const day = (time: number | undefined): string => (time === undefined ? "" : DAY.format(time));
export const moment = (time: number | undefined): string => (time === undefined ? "" : `${day(time)}, ${clock(time)}`);

export type When = (time: number | undefined) => string;

/** Gives the clock alone if these times, oldest first, span less than a day. */
export function shortestWhen(times: readonly (number | undefined)[]): When {
  const known = times.filter((time) => time !== undefined);
  if ((known.at(-1) ?? 0) - (known[0] ?? 0) < DAY_MS) return clock;
  return (time) => (time === undefined ? "" : DAY_AND_CLOCK.format(time));
}

/** The parts that are there, on one line. */
export function dotted(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return `${Math.round(ms / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
