/** Recall before each turn and capture after it. Whatever fails is logged, and the reply goes on. */

import { type Chat, call, causeOf, MemoryOff } from "./client.js";
import type { Api, EndEvent, PromptEvent, TurnContext, TurnStart } from "./host.js";
import type { Settings } from "./settings.js";

interface Session {
  turns: number;
  start: TurnStart;
}

const MOST_SESSIONS = 10_000;
/** OpenClaw may load this module more than once in a process, and tools must see what hooks saw. */
const shared = globalThis as { heirloomSessions?: Map<string, Session> };
shared.heirloomSessions ??= new Map();
const sessions = shared.heirloomSessions;

/** Only the first hook of a turn is told who began it. */
export function turnStart(sessionKey: string | undefined): TurnStart {
  return sessions.get(sessionKey ?? "")?.start ?? {};
}

export function addHooks(api: Api, settings: Settings): void {
  const debug = (message: string): void => {
    if (settings.debug) api.logger.info(`heirloom: ${message}`);
  };
  const logFailure =
    (work: string) =>
    (error: unknown): undefined => {
      if (error instanceof MemoryOff) debug(error.message);
      else api.logger.warn(`heirloom: ${work} failed: ${causeOf(error)}`);
    };

  async function recall(event: PromptEvent, context: TurnContext): Promise<{ prependContext: string } | undefined> {
    const earlierTurns = noteTurn(context);
    if (!settings.autoRecall) return undefined;
    const { profileEvery } = settings;
    const { text, warnings } = await call<{ text?: string; warnings?: string[] }>(
      settings,
      api.config,
      chatOf(context),
      {
        name: "prompt",
        prompt: event.currentUserMessage ?? event.prompt,
        withProfile: profileEvery > 0 && (event.messages.length === 0 || earlierTurns % profileEvery === 0),
        since: event.messages.find((message) => message.role === "user")?.timestamp,
      },
    );
    for (const warning of warnings ?? []) api.logger.warn(`heirloom: ${warning}`);
    debug(`recalled ${text?.length ?? 0} characters`);
    return text ? { prependContext: text } : undefined;
  }

  async function capture(event: EndEvent, context: TurnContext): Promise<void> {
    if (!settings.autoCapture || !event.success) return;
    // Only ever the last turn: one session can hold the direct chats of several people.
    const lastTurn = event.messages.slice(event.messages.findLastIndex((message) => message.role === "user"));
    const messages = lastTurn.filter(({ role }) => role === "user" || role === "assistant");
    const offsetMinutes = -new Date().getTimezoneOffset();
    await call(settings, api.config, chatOf(context), { name: "end", messages, offsetMinutes });
    debug("passed on a turn");
  }

  api.on("before_prompt_build", (event, context) => recall(event, context).catch(logFailure("recall")));
  api.on("agent_end", async (event, context) => {
    const captured = capture(event, context).catch(logFailure("capture"));
    if (!settings.asyncCapture) await captured;
  });
}

function chatOf(context: TurnContext): Chat {
  const { channel = context.messageProvider, trigger, inputProvenance } = context;
  return { ...context, channel, starts: [{ trigger, inputProvenance }, turnStart(context.sessionKey)] };
}

/** Returns how many turns came before this one. */
function noteTurn({ sessionKey = "", trigger, inputProvenance }: TurnContext): number {
  const turns = sessions.get(sessionKey)?.turns ?? 0;
  sessions.delete(sessionKey);
  sessions.set(sessionKey, { turns: turns + 1, start: { trigger, inputProvenance } });
  const [oldest = sessionKey] = sessions.keys();
  if (sessions.size > MOST_SESSIONS) sessions.delete(oldest);
  return turns;
}
