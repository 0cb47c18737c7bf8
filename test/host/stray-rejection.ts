import { surviveAbort } from "../../src/host/abort-guard.ts";

const signal = AbortSignal.abort();
surviveAbort(signal);
void Promise.reject(process.argv[2] === "abort" ? signal.reason : new Error("unrelated"));
