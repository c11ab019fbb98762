/** The calls of Heirloom's HTTP API, made on a server or through the program. */

import { execFile } from "node:child_process";
import type { Settings } from "./settings.js";

export interface Call {
  space: string;
  /** The space for those facts in captured messages that are true of the owner everywhere. */
  personal?: string;
  path: string;
  request: object;
}

/** A refusal by Heirloom, with its stable code. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, message, hint }: { code: string; message: string; hint?: string }) {
    super(hint ? `${message}; ${hint}` : message);
    this.code = code;
  }
}

class NoProgram extends Error {}

const LONGEST_REPLY_BYTES = 64 << 20;
const WRITES = ["messages", "remember", "supersede", "erase"];

export async function call<Reply>(settings: Settings, sent: Call, timeoutMs = settings.timeoutMs): Promise<Reply> {
  const text = await answer(settings, sent, timeoutMs);
  if (!text.startsWith("{")) throw new Error("the answer is not Heirloom's");
  const reply = JSON.parse(text);
  if (reply.error) throw new Refusal(reply.error);
  return reply;
}

export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? `${error.message}: ${causeOf(error.cause)}` : error.message;
}

/** Writes go to a server through the program too, which obeys a pause and keeps a capture until the server has it. */
async function answer(settings: Settings, sent: Call, timeoutMs: number): Promise<string> {
  if (settings.server && !WRITES.includes(sent.path)) return post(settings, sent, timeoutMs);
  try {
    return await run(settings, sent, timeoutMs);
  } catch (error) {
    if (settings.server && error instanceof NoProgram) return post(settings, sent, timeoutMs);
    throw error;
  }
}

async function post({ server = "", token }: Settings, sent: Call, timeoutMs: number): Promise<string> {
  const response = await fetch(
    `${server.replace(/\/+$/, "")}/v1/spaces/${encodeURIComponent(sent.space)}/${sent.path}`,
    {
      method: "POST",
      headers: { "content-type": "application/json", ...(token ? { authorization: `Bearer ${token}` } : {}) },
      body: json(sent.request),
      redirect: "error",
      signal: AbortSignal.timeout(timeoutMs),
    },
  );
  const text = await response.text();
  if (!response.ok && !text.startsWith('{"error":{')) throw new Error(`the server answered ${response.status}`);
  return text;
}

/** Text goes on stdin, where neither a shell nor the list of processes sees it. */
function run(
  { command: [program = "", ...flags], server, token }: Settings,
  sent: Call,
  timeout: number,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout, maxBuffer: LONGEST_REPLY_BYTES, windowsHide: true };
    const child = execFile(program, [...flags, "--json", "plugin"], options, (error, stdout) => {
      const Fault = error?.code === "ENOENT" ? NoProgram : Error;
      if (error?.killed) reject(new Error(`Heirloom did not answer in ${timeout} ms`));
      else if (error && !stdout) reject(new Fault(`${error.message.trim()}; run \`heirloom setup openclaw\` again`));
      else resolve(stdout);
    });
    // A program that fails early does not read, and says why.
    child.stdin?.on("error", () => {}).end(json({ ...sent, server, token }));
  });
}

/** Half of a surrogate pair, as a cut message may end in, is not valid JSON text for Heirloom. */
function json(value: object): string {
  return JSON.stringify(value, (_, field) => (typeof field === "string" ? field.replace(/\p{Cs}|\0/gu, "") : field));
}
