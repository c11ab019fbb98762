/** The plugin's settings. OpenClaw has checked them against the manifest. */

import { readFileSync } from "node:fs";

export interface Settings {
  user: string;
  links: Record<string, string[]>;
  autoRecall: boolean;
  autoCapture: boolean;
  recallMaxResults: number;
  retrieveMethod: "hybrid" | "keyword" | "vector";
  memoryTypes: string[];
  profileEvery: number;
  captureStrategy: "last_turn" | "all" | "user_only";
  asyncCapture: boolean;
  queryPrefix: string;
  tags: string[];
  timeoutMs: number;
  debug: boolean;
  command: string[];
  server?: string;
  token?: string;
}

const USUAL: Settings = {
  user: "default",
  links: {},
  autoRecall: true,
  autoCapture: true,
  recallMaxResults: 6,
  retrieveMethod: "hybrid",
  memoryTypes: [],
  profileEvery: 1,
  captureStrategy: "last_turn",
  asyncCapture: true,
  queryPrefix: "",
  tags: [],
  timeoutMs: 5000,
  debug: false,
  command: ["heirloom"],
};

export function settingsFrom(chosen: object | undefined): Settings {
  return { ...USUAL, ...leftBySetup(), ...chosen };
}

function leftBySetup(): Partial<Settings> {
  try {
    return JSON.parse(readFileSync(new URL("launch.json", import.meta.url), "utf8"));
  } catch {
    // The plugin was installed in another way.
    return {};
  }
}
