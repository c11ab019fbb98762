/** A stand-in for OpenClaw that runs the plugin against the real program, in an empty home folder. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import type { Api, ChatCommand, HostConfig, HostMessage, Tool, ToolContext, TurnContext } from "../src/host.js";
import plugin from "../src/index.js";
import type { Settings } from "../src/settings.js";

type Hook = (event: object, context: TurnContext) => Promise<{ prependContext: string } | undefined>;

const BINARY = process.env.HEIRLOOM_BIN ?? "HEIRLOOM_BIN is not set";

export class Home {
  readonly path: string;
  readonly command: string[];
  readonly #test: TestContext;

  constructor(test: TestContext) {
    this.path = mkdtempSync(join(tmpdir(), "heirloom-"));
    this.command = ["/usr/bin/env", "-i", `HOME=${this.path}`, "HEIRLOOM_MODEL=none", BINARY];
    this.#test = test;
    test.after(() => rmSync(this.path, { recursive: true, maxRetries: 5 }));
  }

  heirloom(...words: string[]): string {
    return execFileSync("/usr/bin/env", [...this.command.slice(1), "--json", ...words], { encoding: "utf8" });
  }

  /** The texts of the messages in a space. */
  messages(space: string): string[] {
    const { memories } = JSON.parse(this.heirloom("list", "--kind", "episode", "--space", space));
    return memories.map((memory: { text: string }) => memory.text).sort();
  }

  async serve(port = 0): Promise<string> {
    const words = [...this.command.slice(1), "--json", "serve", "--listen", `127.0.0.1:${port}`];
    const server = spawn("/usr/bin/env", words, { stdio: ["ignore", "pipe", "ignore"] });
    this.#test.signal.addEventListener("abort", () => server.kill("SIGKILL"));
    const [line] = await once(createInterface(server.stdout), "line");
    return JSON.parse(line).url;
  }
}

export class Gateway {
  readonly warnings: string[] = [];
  readonly #hooks = new Map<string, Hook>();
  readonly #tools = new Map<string, (context: ToolContext) => Tool>();
  #command: ChatCommand | undefined;

  constructor(home: Home, settings: Partial<Settings> = {}, config: HostConfig = {}) {
    plugin.register({
      config,
      pluginConfig: { command: home.command, asyncCapture: false, timeoutMs: 60_000, ...settings },
      logger: { info: () => {}, warn: (message) => this.warnings.push(message) },
      on: ((name: string, hook: Hook) => this.#hooks.set(name, hook)) as Api["on"],
      registerTool: (make, { name }) => this.#tools.set(name, make),
      registerCommand: (command) => {
        this.#command = command;
      },
      registerCli: () => {},
      registerMemoryCapability: () => {},
    });
  }

  /** What the model is given for a prompt. */
  async recall(chat: TurnContext, prompt: string, messages: HostMessage[] = []): Promise<string> {
    return (await this.#hooks.get("before_prompt_build")?.({ prompt, messages }, chat))?.prependContext ?? "";
  }

  async end(chat: TurnContext, messages: HostMessage[]): Promise<void> {
    await this.#hooks.get("agent_end")?.({ messages, success: true }, chat);
  }

  say(chat: TurnContext, text: string): Promise<void> {
    return this.end(chat, [said("user", text), said("assistant", "Noted.")]);
  }

  async tool(chat: TurnContext, name: string, input: Record<string, unknown>): Promise<string> {
    const tool = this.#tools.get(name)?.({ ...chat, messageChannel: chat.channel, requesterSenderId: chat.senderId });
    return (await tool?.execute("1", input))?.content[0]?.text ?? "";
  }

  async slash(chat: TurnContext, args: string): Promise<string> {
    return (await this.#command?.handler({ ...chat, args }))?.text ?? "";
  }

  /** What the hook, the tool and the command each give for a query. */
  async everyWay(chat: TurnContext, query: string): Promise<string[]> {
    const recalled = await this.recall(chat, query);
    return [recalled, await this.tool(chat, "memory_search", { query }), await this.slash(chat, `search ${query}`)];
  }
}

let clock = Date.now() - 3_600_000;

export function said(role: string, text: string, more: HostMessage = {}): HostMessage {
  clock += 1000;
  return { role, content: [{ type: "text", text }], timestamp: clock, ...more };
}

export function chat(session: string, account?: string, agent = "main"): TurnContext {
  const [channel = "webchat", senderId] = account?.split(":") ?? [];
  return { agentId: agent, sessionKey: `agent:${agent}:${session}`, sessionId: session, channel, senderId };
}
