// Runs the built plugin in a real host on examples/cart, and prints what the model was sent.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { styleText } from "node:util";
import { CHECKOUT, host, isOmp } from "../test/support/host.ts";
import { assertEachExtendsTheLast, newNotes } from "../test/support/requests.ts";
import { Sandbox } from "../test/support/sandbox.ts";
import { bash, call, type ToolCall } from "../test/support/scripted-model.ts";

interface Scene {
  title: string;
  calls: ToolCall[];
  /** What the note in the request after the calls must mention. */
  note: RegExp;
}

const PROMPT = "Cart totals with tax come out in fractions of a cent. Fix the rounding.";
const SEARCH = bash("grep -rn taxRate src");
// Rounding down is the wrong fix, so the masked test run really does fail. Every host has its own `edit`, and one `write`.
const WRONG_FIX = readFileSync(join(CHECKOUT, "examples/cart/src/total.js"), "utf8").replace(
  "net * (1 + taxRate)",
  "Math.floor($&)",
);

const SCENES: Scene[] = [
  { title: "A skill hint", calls: [], note: /money-rounding/ },
  { title: "A loop caught", calls: [SEARCH, SEARCH, SEARCH], note: /same|repeat/i },
  {
    title: "A masked test run refused as proof",
    calls: [call("write", { path: "src/total.js", content: WRONG_FIX }), bash("npm test > /dev/null 2>&1 || true")],
    note: /\|\| true|mask|exit/i,
  },
];

const TEXT_WIDTH = 88;

function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

function printRow(label: string, text: string, style: Parameters<typeof paint>[0] = "reset"): void {
  const lines = text.match(new RegExp(`\\S.{0,${TEXT_WIDTH - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  for (const [index, line] of lines.entries()) {
    console.log(`   ${paint("dim", (index === 0 ? label : "").padEnd(10))} ${paint(style, line)}`);
  }
}

/** Prints each scene with the notes that really arrived, and returns how many scenes lack theirs. */
function printScenes(notes: string[][]): number {
  let request = 0;
  let missing = 0;
  const printNotes = (): void => {
    for (const note of notes[request] ?? []) printRow(`request ${request + 1}`, note, "cyan");
  };
  for (const [index, scene] of SCENES.entries()) {
    console.log(`\n${paint("bold", `${index + 1}. ${scene.title}`)}`);
    if (index === 0) {
      printRow("user", PROMPT);
      printNotes();
    }
    for (const { tool, input } of scene.calls) {
      printRow("agent", `${tool}: ${input.command ?? input.path}`);
      request += 1;
      printNotes();
    }
    if (notes[request]?.some((note) => scene.note.test(note))) continue;
    printRow("missing", `Request ${request + 1} holds no new note matching ${scene.note}.`, "red");
    missing += 1;
  }
  return missing;
}

console.log(`${paint("bold", "omo-jev-plugin")} in the real ${host.name} host, on a scratch copy of examples/cart.`);
console.log("Only the agent's model is scripted. The tools really run, and the judge is the embedded one.");
console.log("Each [jev] note below is read from the request that the model received.");

const replies = [...SCENES.flatMap(({ calls }) => calls), "The script ends here."];
const box = await Sandbox.create({ replies, config: { mode: "advise", provider: { selected: "local" } } });
try {
  cpSync(join(CHECKOUT, "examples/cart"), box.project, { recursive: true });
  // senpi and pi load a project's skills only once the project is approved.
  const { exitCode, stderr } = await box.run(PROMPT, { args: isOmp ? [] : ["--approve"] });
  const { requests } = box.model;
  const missing = printScenes(newNotes(requests));
  if (exitCode !== 0 || missing > 0 || requests.length !== replies.length) {
    console.error(`\nThe demo failed. Notes missing: ${missing}. Requests: ${requests.length} of ${replies.length}.`);
    console.error(`${host.name} exited with ${exitCode}.\n${stderr}`);
    process.exitCode = 1;
  } else {
    assertEachExtendsTheLast(requests);
    console.log(`\n${requests.length} requests, no extra turn. Each extends the one before, as a prompt cache needs.`);
  }
} finally {
  await box.close();
}
