/** Recall before each turn and capture after it. Whatever fails is logged, and the reply goes on. */

import { type Audience, audienceOf } from "./audience.js";
import type { Api, EndEvent, PromptEvent, TurnContext } from "./host.js";
import { type Item, Memory, wrapped } from "./memory.js";
import type { Settings } from "./settings.js";
import { isAutomatic, lastTurn, usersWords } from "./speech.js";
import { causeOf } from "./store.js";

interface Session {
  turns: number;
  isAutomatic: boolean;
}

const MOST_SESSIONS = 10_000;
/** OpenClaw may load this module more than once in a process, and tools must see what hooks saw. */
const shared = globalThis as { heirloomSessions?: Map<string, Session> };
shared.heirloomSessions ??= new Map();
const sessions = shared.heirloomSessions;

/** Only the first hook of a turn is told who began it, and a reply to another session may end up in a group. */
export function isInAutomaticTurn(sessionKey: string | undefined): boolean {
  return sessions.get(sessionKey ?? "")?.isAutomatic ?? false;
}

export function addHooks(api: Api, settings: Settings): void {
  const hooks = new Hooks(api, settings);
  api.on("before_prompt_build", (event, context) => hooks.recall(event, context).catch(hooks.fault("recall")));
  api.on("agent_end", async (event, context) => {
    const captured = hooks.capture(event, context).catch(hooks.fault("capture"));
    if (!settings.asyncCapture) await captured;
  });
}

class Hooks {
  readonly #api: Api;
  readonly #settings: Settings;

  constructor(api: Api, settings: Settings) {
    this.#api = api;
    this.#settings = settings;
  }

  async recall(event: PromptEvent, context: TurnContext): Promise<{ prependContext: string } | undefined> {
    const earlierTurns = noteTurn(context);
    const { autoRecall, profileEvery, recallMaxResults } = this.#settings;
    const words = usersWords(event.currentUserMessage ?? event.prompt);
    const audience = autoRecall && words ? this.#audience(context) : undefined;
    if (!audience) return undefined;

    const memory = new Memory(audience, this.#settings);
    const isProfileDue = profileEvery > 0 && (event.messages.length === 0 || earlierTurns % profileEvery === 0);
    const [profile, hits] = await Promise.all([
      isProfileDue ? memory.profile(context.sessionId) : [],
      memory.relevantTo(words, context.sessionId),
    ]);
    const news = hits.filter((hit) => !isBeforeTheModel(hit, event, context));
    const facts = unrepeated(profile);
    const items = unrepeated([...facts, ...news]).slice(0, facts.length + recallMaxResults);
    this.#debug(`recalled ${items.length} for ${audience.space}`);
    return items.length > 0 ? { prependContext: wrapped(items) } : undefined;
  }

  async capture(event: EndEvent, context: TurnContext): Promise<void> {
    const audience = this.#settings.autoCapture && event.success ? this.#audience(context) : undefined;
    const turn = audience ? lastTurn(event.messages, this.#settings.captureStrategy) : [];
    if (!audience || turn.length === 0) return;
    await new Memory(audience, this.#settings).capture(turn, context.sessionId ?? audience.space);
    this.#debug(`captured ${turn.length} in ${audience.space}`);
  }

  fault(work: string): (error: unknown) => undefined {
    return (error) => {
      this.#api.logger.warn(`heirloom: ${work} failed: ${causeOf(error)}`);
      return undefined;
    };
  }

  #audience(context: TurnContext): Audience | undefined {
    const origin = { ...context, channel: context.channel ?? context.messageProvider };
    const audience =
      isAutomatic(context) || isInAutomaticTurn(context.sessionKey)
        ? "no person began this turn"
        : audienceOf(origin, this.#settings, this.#api.config);
    if (typeof audience !== "string") return audience;
    this.#debug(`skipped, since ${audience}`);
    return undefined;
  }

  #debug(message: string): void {
    if (this.#settings.debug) this.#api.logger.info(`heirloom: ${message}`);
  }
}

/** Returns how many turns came before this one. */
function noteTurn(context: TurnContext): number {
  const key = context.sessionKey ?? "";
  const turns = sessions.get(key)?.turns ?? 0;
  sessions.delete(key);
  sessions.set(key, { turns: turns + 1, isAutomatic: isAutomatic(context) });
  const [oldest = key] = sessions.keys();
  if (sessions.size > MOST_SESSIONS) sessions.delete(oldest);
  return turns;
}

/** A session keeps its id through a reset and a compaction, so the time decides. */
function isBeforeTheModel(hit: Item, { messages }: PromptEvent, { sessionId }: TurnContext): boolean {
  const since = messages.find((message) => message.role === "user")?.timestamp;
  return hit.kind !== "working" && hit.thread === sessionId && since !== undefined && Date.parse(hit.time) >= since;
}

function unrepeated(items: Item[]): Item[] {
  const seen = new Set<string>();
  return items.filter(({ speaker, text }) => {
    const said = `${speaker ?? ""} ${text.toLowerCase().replace(/[.!。！]+$/, "")}`;
    return !seen.has(said) && seen.add(said);
  });
}
