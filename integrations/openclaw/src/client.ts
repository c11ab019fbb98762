/** Passes an event to Heirloom, which decides all: through the program or, where that is missing, to a server. */

import { execFile } from "node:child_process";
import type { HostConfig, HostMessage, TurnStart } from "./host.js";
import type { Settings } from "./settings.js";

/** Where an event comes from, as OpenClaw vouches for it. */
export interface Chat {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  channel?: string;
  senderId?: string;
  starts?: TurnStart[];
  /** Only a command in a terminal names one. */
  space?: string;
}

export type Action =
  | { name: "check" | "profile" | "stats" | "wipe" }
  | { name: "prompt"; prompt: string; withProfile: boolean; since?: number }
  | { name: "end"; messages: HostMessage[]; offsetMinutes: number }
  | { name: "search"; query: string; limit?: number }
  | { name: "get"; id: string }
  | { name: "store"; text: string; isLasting: boolean; replaces?: string };

/** Memories, as `items` for the model and as `text` for a person. */
export interface Listed {
  items: object[];
  text: string;
}

/** The chat has no memory. The message is the reason. */
export class MemoryOff extends Error {}

class NoProgram extends Error {}

const LONGEST_REPLY_BYTES = 64 << 20;
/** A write may wait for a lock, and giving up on it gains nothing. */
const WRITE_TIMEOUTS_MS: Partial<Record<Action["name"], number>> = { end: 25_000, store: 25_000, wipe: 600_000 };

export async function call<Reply = object>(
  settings: Settings,
  { session, bindings }: HostConfig,
  { agentId, sessionKey, sessionId, channel, senderId, starts, space }: Chat,
  action: Action,
): Promise<Reply> {
  const timeoutMs = WRITE_TIMEOUTS_MS[action.name] ?? settings.timeoutMs;
  const routing = { session, bindings: bindings?.map((binding) => ({ session: binding.session })) };
  const sent = { settings, routing, chat: { agentId, sessionKey, sessionId, channel, senderId, starts, space } };
  try {
    return parsed(await run(settings, { ...sent, action }, timeoutMs));
  } catch (error) {
    if (!(settings.server && error instanceof NoProgram)) throw error;
  }
  // No text of a chat that has no memory leaves this machine.
  parsed(await post(settings, { ...sent, action: { name: "check" } }, timeoutMs));
  return parsed(await post(settings, { ...sent, action }, timeoutMs));
}

function parsed<Reply>(text: string): Reply {
  if (!text.startsWith("{")) throw new Error("the answer is not Heirloom's");
  const reply = JSON.parse(text);
  if (reply.error) throw new Error([reply.error.message, reply.error.hint].filter(Boolean).join("; "));
  if (reply.off) throw new MemoryOff(`memory is off here, since ${reply.off}`);
  return reply;
}

export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? `${error.message}: ${causeOf(error.cause)}` : error.message;
}

async function post({ server = "", token }: Settings, sent: object, timeoutMs: number): Promise<string> {
  const response = await fetch(`${server.replace(/\/+$/, "")}/openclaw`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token ? { authorization: `Bearer ${token}` } : {}) },
    body: json(sent),
    redirect: "error",
    signal: AbortSignal.timeout(timeoutMs),
  });
  const text = await response.text();
  if (!response.ok && !text.startsWith('{"error":{')) throw new Error(`the server answered ${response.status}`);
  return text;
}

/** Text goes on stdin, where neither a shell nor the list of processes sees it. */
function run({ command: [program = "", ...flags] }: Settings, sent: object, timeout: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout, maxBuffer: LONGEST_REPLY_BYTES, windowsHide: true };
    const child = execFile(program, [...flags, "--json", "plugin"], options, (error, stdout) => {
      const Fault = error?.code === "ENOENT" ? NoProgram : Error;
      if (error?.killed) reject(new Error(`Heirloom did not answer in ${timeout} ms`));
      else if (error && !stdout) reject(new Fault(`${error.message.trim()}; run \`heirloom setup openclaw\` again`));
      else resolve(stdout);
    });
    // A program that fails early does not read, and says why.
    child.stdin?.on("error", () => {}).end(json(sent));
  });
}

/** Half of a surrogate pair, as a cut message may end in, is not valid JSON text for Heirloom. */
function json(value: object): string {
  return JSON.stringify(value, (_, field) => (typeof field === "string" ? field.replace(/\p{Cs}|\0/gu, "") : field));
}
