/** `/memory` in a chat, and `openclaw heirloom` in a terminal. */

import { spawnSync } from "node:child_process";
import { type Audience, audienceOf, ownersChat } from "./audience.js";
import type { Api, CommandContext, HostConfig, Program } from "./host.js";
import { type Item, lineOf, Memory } from "./memory.js";
import type { Settings } from "./settings.js";
import { call, causeOf } from "./store.js";

interface Where {
  agent: string;
  space?: string;
}

const USAGE = "Use /memory search WORDS, /memory store FACT or /memory profile.";
const SUMMARY = "Set up, check, search or wipe memory";
const WIPE_TIMEOUT_MS = 600_000;

export function addCommands(api: Api, settings: Settings): void {
  api.registerCommand({
    name: "memory",
    description: "Search this chat's memory, store a fact, or show your profile",
    acceptsArgs: true,
    handler: async (context) => ({
      text: await inChat(context, settings, api.config).catch((error: unknown) => `Memory failed: ${causeOf(error)}`),
    }),
  });
  api.registerCli(({ program }) => inTerminal(program.command("heirloom").description(SUMMARY), settings, api.config), {
    descriptors: [{ name: "heirloom", description: SUMMARY, hasSubcommands: true }],
  });
}

async function inChat(context: CommandContext, settings: Settings, config: HostConfig): Promise<string> {
  const audience = audienceOf(context, settings, config);
  if (typeof audience === "string") return `Memory is off here, since ${audience}.`;
  const memory = new Memory(audience, settings);
  const [, verb, rest] = /^\s*(\S*)\s*([\s\S]*)$/.exec(context.args ?? "") ?? [];
  if (verb === "search" && rest) return listed(await memory.search(rest));
  if (verb === "profile") return listed(await memory.profile());
  if (verb !== "store" || !rest) return USAGE;
  return (await memory.store(rest)).outcome === "duplicate" ? "Already known." : "Stored.";
}

function inTerminal(root: Program, settings: Settings, config: HostConfig): void {
  const audience = ({ agent, space }: Where): Audience => (space ? { space } : ownersChat(agent, settings));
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
    printing((where: Where) => status(audience(where), settings, config)),
  );
  scoped("search <words...>", "Search memory").action(
    printing(async (words: string[], where: Where) =>
      listed(await new Memory(audience(where), settings).search(words.join(" "))),
    ),
  );
  scoped("wipe", "Erase one space for good")
    .option("--yes", "Really erase it")
    .action(printing((where: Where & { yes?: boolean }) => wipe(audience(where).space, where.yes ?? false, settings)));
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

async function status({ space, personal }: Audience, settings: Settings, config: HostConfig): Promise<string> {
  const hooks = config.plugins?.entries?.heirloom?.hooks;
  if (config.plugins?.slots?.memory !== "heirloom" || !hooks?.allowConversationAccess) {
    throw new Error("the plugin lacks the memory slot or access to conversations; run `openclaw heirloom setup`");
  }
  const { total } = await call<{ total: number }>(settings, { space, path: "stats", request: {} });
  const state = (isOn: boolean): string => (isOn ? "on" : "off");
  return [
    `Store: ${settings.server ?? settings.command.join(" ")}`,
    `Memories in ${space}: ${total}`,
    ...(personal ? [`Personal space: ${personal}`] : []),
    `Recall: ${state(settings.autoRecall && hooks.allowPromptInjection !== false)}`,
    `Capture: ${state(settings.autoCapture)}`,
  ].join("\n");
}

async function wipe(space: string, isConfirmed: boolean, settings: Settings): Promise<string> {
  if (!isConfirmed) throw new Error(`this would erase all of ${space} for good; add --yes to do it`);
  const sent = { space, path: "erase", request: { all: true } };
  const { erased, warnings = [] } = await call<{ erased: number; warnings?: string[] }>(
    settings,
    sent,
    WIPE_TIMEOUT_MS,
  );
  return [
    `Erased ${erased} from ${space}. Other spaces, such as the personal one, are as they were.`,
    ...warnings,
  ].join("\n");
}

function listed(items: Item[]): string {
  return items.map(lineOf).join("\n") || "Nothing found.";
}
