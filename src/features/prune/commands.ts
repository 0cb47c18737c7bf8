import { tokenCount } from "../../lib/text/tokens.ts";
import { breakLines, cacheOf } from "../../runtime/cache-break.ts";
import { type Command, formsOf } from "../../runtime/commands.ts";
import { undoOf } from "../../transcript/edits.ts";
import { assertNests } from "./blocks.ts";
import { savedBlocks } from "./compress.ts";
import { COMPRESS_TOOL } from "./protection.ts";
import type { Pruner } from "./pruner.ts";
import { pruneLine, statsLines } from "./savings.ts";

type Run = (pruner: Pruner, argument: string) => string[];

type PruneCommand = Command<Pruner | undefined>;

function whileOn(run: Run, choices?: (pruner: Pruner) => string[]): Pick<PruneCommand, "run" | "choices"> {
  return {
    choices: (pruner) => (pruner && choices?.(pruner)) ?? [],
    run(pruner, argument) {
      if (pruner === undefined) throw new Error("Pruning is off. /jev settings prune on turns it on.");
      if (!pruner.dcp.commands.enabled) throw new Error("/jev prune is off: dcp.commands.enabled is false.");
      return run(pruner, argument);
    },
  };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

const showContext: Run = (pruner) => {
  const held = pruner.session.edits.window();
  const { size, used } = pruner.windowUse(held);
  const calls = held.turns.flatMap((turn) => turn.calls);
  const pruned = calls.filter(({ anchor }) => held.stubs.get(anchor)?.cause === "prune");
  const waiting = pruner.rules.candidates(held);
  return [
    `Context: ${tokenCount(used)}${size > 0 ? `, ${Math.round((100 * used) / size)}% of the window` : ""}`,
    `Conversation: about ${tokenCount(held.tokensFrom())}`,
    `Whole results: ${held.intact.length}, ${tokenCount(sum(held.intact.map(({ tokens }) => tokens)))}`,
    `Pruned results: ${pruned.length}, once ${tokenCount(sum(pruned.map(({ tokens }) => tokens)))}`,
    `Waiting for a batch: ${waiting.length}, ${tokenCount(sum(waiting.map(({ savedTokens }) => savedTokens)))}`,
    ...[...new Set(held.covers.values())].map(({ id, topic }) => `Block ${id}: ${topic}`),
    `Manual mode: ${pruner.manual ? "on" : "off"}`,
  ];
};

const sweep: Run = (pruner, argument) => {
  if (!/^(?:[1-9]\d*)?$/.test(argument))
    throw new Error("Give a number of calls, as in /jev prune sweep 5, or nothing.");
  const held = pruner.session.edits.window();
  const batch = pruner.rules.sweep(held, argument === "" ? undefined : Number(argument));
  if (batch.length === 0) return ["Nothing to sweep: those results are protected, short or already pruned."];
  const record = pruner.stub(held, batch, "sweep");
  return [pruneLine(record), ...record.details];
};

const manual: Run = (pruner, argument) => {
  if (!["", "on", "off"].includes(argument)) throw new Error("Use /jev prune manual on, or /jev prune manual off.");
  pruner.manual = argument === "" ? !pruner.manual : argument === "on";
  if (!pruner.manual) return ["Manual mode is off."];
  const rules = pruner.dcp.manualMode.automaticStrategies ? "Rules still prune." : "No rule prunes.";
  return [`Manual mode is on: the agent compresses only after /jev prune compress. ${rules}`];
};

const invite: Run = (pruner, focus) => {
  if (pruner.dcp.compress.permission === "deny")
    throw new Error('Compression is off: dcp.compress.permission is "deny".');
  const content = [
    `The user asks you to compress the conversation. Call ${COMPRESS_TOOL} with no content to list the ids,`,
    "then call it with your summary of the finished work. Do nothing else.",
    focus && `Focus: ${focus}`,
  ].join(" ");
  pruner.invited = true;
  pruner.session.harness.sendToAgent("jev:compress", content.trim());
  return [];
};

/** The blocks that compaction has left, in force or not as `active` says. */
function blockIds(pruner: Pruner, active: boolean): string[] {
  const held = pruner.session.edits.window();
  const inForce = new Set(pruner.session.edits.ofKind("summary").map(({ id }) => id));
  return [...savedBlocks(pruner.session).values()]
    .filter((block) => inForce.has(block.id) === active && held.turnsOf(block).length > 0)
    .map(({ id }) => id);
}

function toggle(trigger: "decompress" | "recompress"): Pick<PruneCommand, "run" | "choices"> {
  const eligible = (pruner: Pruner): string[] => blockIds(pruner, trigger === "decompress");
  const run: Run = (pruner, argument) => {
    const ids = eligible(pruner);
    const block = savedBlocks(pruner.session).get(`b${argument.replace(/^b/, "")}`);
    if (block === undefined || !ids.includes(block.id)) {
      throw new Error(
        ids.length > 0 ? `Name a block to ${trigger}: ${ids.join(", ")}.` : `There is no block to ${trigger}.`,
      );
    }
    const held = pruner.session.edits.window();
    const outer = held.turnsOf(block).flatMap((turn) => held.covers.get(turn) ?? [])[0];
    if (trigger === "recompress") assertNests(held, block);
    else if (outer && outer.id !== block.id)
      throw new Error(`${block.id} lies within ${outer.id}. Decompress that first.`);
    const edit = trigger === "decompress" ? undoOf(block) : block;
    return [pruneLine(pruner.apply(held, [edit], { trigger, subject: block.id, details: [] }))];
  };
  return whileOn(run, eligible);
}

const showStats: Run = ({ session }) => [
  ...statsLines(session.history(), cacheOf(session.harness).prices),
  ...breakLines(session.history()),
];

export const PRUNE_COMMANDS: Readonly<Record<string, PruneCommand>> = {
  prune: {
    group: "context",
    about: "take old tool results out of the context",
    otherNames: ["dcp"],
    ...whileOn(({ session }) => formsOf(session.features.commands(), "prune").slice(1)),
  },
  "prune context": { about: "show what fills the context", ...whileOn(showContext) },
  "prune stats": { about: "show the net saving after cache losses", ...whileOn(showStats) },
  "prune sweep": {
    takes: "[N]",
    about: "prune the last N results, or those since your last prompt",
    ...whileOn(sweep),
  },
  "prune manual": {
    takes: "[on|off]",
    about: "let the agent compress only when you ask",
    ...whileOn(manual, () => ["on", "off"]),
  },
  "prune compress": { takes: "[FOCUS]", about: "ask the agent to summarise its finished work", ...whileOn(invite) },
  "prune decompress": { takes: "BLOCK", about: "bring back the messages of a block", ...toggle("decompress") },
  "prune recompress": { takes: "BLOCK", about: "put a block's summary back", ...toggle("recompress") },
};
