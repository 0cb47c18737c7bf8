#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addAuditCommand } from "./audit.ts";
import { addReportCommand } from "./report.ts";
import { addSearchCommand } from "./search.ts";
import { addTrustCommand } from "./trust.ts";

const program = new Command("jev").description(manifest.description).version(manifest.version).showHelpAfterError();
addAuditCommand(program);
addReportCommand(program);
addSearchCommand(program);
addTrustCommand(program);
await program.parseAsync();
