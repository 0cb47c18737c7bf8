import type { Advisor } from "./advisor.ts";
import { completion } from "./completion.ts";
import { loopDetection } from "./loop-detection.ts";
import { skills } from "./skills.ts";

export const ADVISORS: readonly Advisor[] = [skills, loopDetection, completion];
