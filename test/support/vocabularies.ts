// The tools of other harnesses, to show that the core needs nothing of a harness but this data.
import type { Vocabulary } from "../../src/evidence/vocabulary.ts";
