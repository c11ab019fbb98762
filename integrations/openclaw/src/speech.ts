/** Finds what people and the assistant really said among OpenClaw's messages. */

import type { HostMessage, TurnContext } from "./host.js";
import type { Settings } from "./settings.js";

export interface Said {
  role: "user" | "assistant";
  text: string;
  timestamp?: number;
}

const AUTOMATIC_PROMPT =
  /^(Read HEARTBEAT\.md|\[OpenClaw heartbeat|\[cron:|A new session was started via|Pre-compaction memory flush|\[Subagent Context\])/;
/** `/reset`, but not `/etc/hosts is empty`. */
const COMMAND = /^\/[a-z_-]+(\s|$)/;
const SILENT_REPLIES = ["", "HEARTBEAT_OK", "NO_REPLY"];
/** What the gateway puts around a prompt. It can hold other people's messages. */
const ADDITIONS = [
  /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>[\s\S]*?(<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|$)/g,
  /(^|\n)Context: ⟦openclaw:ctx⟧(\n[\s\S]*)?$/,
  /^.*(⟦openclaw:ctx⟧|\(untrusted[^)\n]*\):)\n```json\n[\s\S]*?\n```$/gm,
  /^.*⟦openclaw:ctx⟧(\n.+)*/gm,
  /^Delivery: .*`message`.*$/gm,
  /^\s*\[[A-Za-z]{3} \d{4}-\d{2}-\d{2} \d{2}:\d{2}[^\]]*\]/,
];

/** Whether a machine began this turn: a heartbeat, a schedule or another session. */
export function isAutomatic(context: TurnContext): boolean {
  return !["user", "manual", undefined].includes(context.trigger) || isRelayed(context.inputProvenance);
}

/** The person's own words in a prompt. It is empty if there are none. */
export function usersWords(prompt: string): string {
  const words = ADDITIONS.reduce((text, addition) => text.replace(addition, ""), prompt).trim();
  return AUTOMATIC_PROMPT.test(words) || COMMAND.test(words) ? "" : words;
}

/** Only ever the last turn: one session can hold the direct chats of several people. */
export function lastTurn(messages: HostMessage[], strategy: Settings["captureStrategy"]): Said[] {
  const start = messages.findLastIndex((message) => message.role === "user");
  const prompt = messages[start];
  const words = prompt && !isRelayed(prompt.provenance) && usersWords(textOf(prompt));
  const answers = messages
    .slice(start + 1)
    .filter(({ role, model }) => role === "assistant" && model !== "delivery-mirror");
  // OpenClaw reports success even after the model has failed.
  if (!words || ["error", "aborted"].includes(answers.at(-1)?.stopReason ?? "")) return [];

  const replies = answers
    .map((answer): Said => ({ role: "assistant", text: replyIn(answer), timestamp: answer.timestamp }))
    .filter((reply) => !SILENT_REPLIES.includes(reply.text));
  const kept = { all: replies, last_turn: replies.slice(-1), user_only: [] }[strategy];
  return [{ role: "user", text: words, timestamp: prompt.timestamp }, ...kept];
}

function isRelayed(provenance: { kind?: string } | undefined): boolean {
  return provenance?.kind === "inter_session" || provenance?.kind === "internal_system";
}

function replyIn(message: HostMessage): string {
  return textOf(message)
    .replace(/^\s*\[\[reply_to[^\]]*\]\]/, "")
    .trim();
}

function textOf({ content = "" }: HostMessage): string {
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block.type === "text" && block.text?.trim() ? [block.text] : [])).join("\n");
}
