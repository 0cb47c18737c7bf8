#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addTrustCommand } from "./trust.ts";

const program = new Command("jev").description(manifest.description).version(manifest.version).showHelpAfterError();
addTrustCommand(program);
await program.parseAsync();
