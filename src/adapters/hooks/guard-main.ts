// `node dist/hook-guard.js claude|codex`, with a hook's payload on stdin.
import { homedir } from "node:os";
import { CLAUDE_PROGRAM } from "./claude/program.ts";
import { CODEX_PROGRAM } from "./codex/program.ts";
import { guardCall } from "./guard.ts";
import { HOOK_TIMEOUT_SECONDS } from "./install/names.ts";

/** A hook that times out lets the call run, so the guard gives up first, and its script denies the call. */
const DEADLINE_MS = (HOOK_TIMEOUT_SECONDS * 1000) / 2;
setTimeout(() => process.exit(1), DEADLINE_MS).unref();

const program = process.argv[2] === "codex" ? CODEX_PROGRAM : CLAUDE_PROGRAM;
const reply = await guardCall(program, process.stdin, { cwd: process.cwd(), home: homedir(), env: process.env });
process.stdout.write(JSON.stringify(reply));
