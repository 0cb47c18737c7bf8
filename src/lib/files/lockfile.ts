// A bundle of its own: the library patches fs and hooks process signals, which a start that only reads should not pay for.
import lockfile from "proper-lockfile";

export const { lock } = lockfile;
