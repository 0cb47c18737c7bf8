import { surviveAbort } from "../../../src/adapters/pi/abort-guard.ts";

const signal = AbortSignal.abort();
surviveAbort(signal);
void Promise.reject(process.argv[2] === "abort" ? signal.reason : new Error("unrelated"));
