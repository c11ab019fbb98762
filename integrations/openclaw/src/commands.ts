/** `/memory` in a chat, and `openclaw heirloom` in a terminal. */

import { spawnSync } from "node:child_process";
import { type Chat, call, causeOf, type Listed, MemoryOff } from "./client.js";
import type { Api, CommandContext, HostConfig, Program } from "./host.js";
import type { Settings } from "./settings.js";

interface Stats {
  space: string;
  personal: string | null;
  total: number;
}

interface Where {
  agent: string;
  space?: string;
}

const USAGE = "Use /memory search WORDS, /memory store FACT or /memory profile.";
const SUMMARY = "Set up, check, search or wipe memory";

export function addCommands(api: Api, settings: Settings): void {
  api.registerCommand({
    name: "memory",
    description: "Search this chat's memory, store a fact, or show your profile",
    acceptsArgs: true,
    handler: async (context) => ({
      text: await inChat(context, settings, api.config).catch((error: unknown) =>
        error instanceof MemoryOff ? `${error.message.replace("m", "M")}.` : `Memory failed: ${causeOf(error)}`,
      ),
    }),
  });
  api.registerCli(({ program }) => inTerminal(program.command("heirloom").description(SUMMARY), settings, api.config), {
    descriptors: [{ name: "heirloom", description: SUMMARY, hasSubcommands: true }],
  });
}

async function inChat(context: CommandContext, settings: Settings, config: HostConfig): Promise<string> {
  const [, verb, rest] = /^\s*(\S*)\s*([\s\S]*)$/.exec(context.args ?? "") ?? [];
  if (verb === "search" && rest) return listed(await call(settings, config, context, { name: "search", query: rest }));
  if (verb === "profile") return listed(await call(settings, config, context, { name: "profile" }));
  if (verb !== "store" || !rest) return USAGE;
  const { outcome } = await call<{ outcome: string }>(settings, config, context, {
    name: "store",
    text: rest,
    isLasting: false,
  });
  return outcome === "duplicate" ? "Already known." : "Stored.";
}

function inTerminal(root: Program, settings: Settings, config: HostConfig): void {
  const chat = ({ agent, space }: Where): Chat => ({ agentId: agent, sessionKey: "terminal", space });
  const scoped = (usage: string, description: string): Program =>
    root
      .command(usage)
      .description(description)
      .option("--agent <id>", "Your own chats with this agent", "main")
      .option("--space <name>", "Another chat's space; `heirloom space list` names them");

  root
    .command("setup")
    .description("Install the plugin again, with its slot and permission")
    .action(printing(async () => setUp(settings)));
  scoped("status", "Check the way from OpenClaw to the store").action(
    printing((where: Where) => status(chat(where), settings, config)),
  );
  scoped("search <words...>", "Search memory").action(
    printing(async (words: string[], where: Where) =>
      listed(await call(settings, config, chat(where), { name: "search", query: words.join(" ") })),
    ),
  );
  scoped("wipe", "Erase one space for good")
    .option("--yes", "Really erase it")
    .action(printing((where: Where & { yes?: boolean }) => wipe(chat(where), where.yes ?? false, settings, config)));
}

function printing<Given extends unknown[]>(
  run: (...given: Given) => Promise<string>,
): (...given: Given) => Promise<void> {
  return async (...given) => {
    try {
      process.stdout.write(`${await run(...given)}\n`);
    } catch (error) {
      process.stderr.write(`error: ${causeOf(error)}\n`);
      process.exitCode = 1;
    }
  };
}

function setUp({ command: [program = "", ...flags] }: Settings): string {
  const ran = spawnSync(program, [...flags, "setup", "openclaw"], { encoding: "utf8" });
  if (ran.status !== 0) throw ran.error ?? new Error(ran.stderr.trim());
  return ran.stdout.trimEnd();
}

async function status(chat: Chat, settings: Settings, config: HostConfig): Promise<string> {
  const hooks = config.plugins?.entries?.heirloom?.hooks;
  if (config.plugins?.slots?.memory !== "heirloom" || !hooks?.allowConversationAccess) {
    throw new Error("the plugin lacks the memory slot or access to conversations; run `openclaw heirloom setup`");
  }
  const { space, personal, total } = await call<Stats>(settings, config, chat, { name: "stats" });
  const state = (isOn: boolean): string => (isOn ? "on" : "off");
  return [
    `Store: ${settings.server ?? settings.command.join(" ")}`,
    `Memories in ${space}: ${total}`,
    ...(personal ? [`Personal space: ${personal}`] : []),
    `Recall: ${state(settings.autoRecall && hooks.allowPromptInjection !== false)}`,
    `Capture: ${state(settings.autoCapture)}`,
  ].join("\n");
}

async function wipe(chat: Chat, isConfirmed: boolean, settings: Settings, config: HostConfig): Promise<string> {
  const { space } = await call<Stats>(settings, config, chat, { name: "stats" });
  if (!isConfirmed) throw new Error(`this would erase all of ${space} for good; add --yes to do it`);
  const { erased, warnings = [] } = await call<{ erased: number; warnings?: string[] }>(settings, config, chat, {
    name: "wipe",
  });
  return [
    `Erased ${erased} from ${space}. Other spaces, such as the personal one, are as they were.`,
    ...warnings,
  ].join("\n");
}

function listed({ text }: Listed): string {
  return text || "Nothing found.";
}
