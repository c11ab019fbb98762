/** The parts of OpenClaw's plugin interface that are used here. Its own package is too large to depend on. */

export interface HostConfig {
  session?: { mainKey?: string; groupScope?: string };
  bindings?: { session?: { groupScope?: string } }[];
  plugins?: {
    slots?: { memory?: string };
    entries?: Record<string, { hooks?: { allowConversationAccess?: boolean; allowPromptInjection?: boolean } }>;
  };
}

export interface HostMessage {
  role?: string;
  content?: string | { type?: string; text?: string }[];
  timestamp?: number;
  stopReason?: string;
  model?: string;
  provenance?: { kind?: string };
}

export interface TurnStart {
  trigger?: string;
  inputProvenance?: { kind?: string };
}

export interface TurnContext extends TurnStart {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  channel?: string;
  messageProvider?: string;
  senderId?: string;
}

export interface PromptEvent {
  prompt: string;
  currentUserMessage?: string;
  messages: HostMessage[];
}

export interface EndEvent {
  messages: HostMessage[];
  success: boolean;
}

export interface ToolContext {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  messageChannel?: string;
  requesterSenderId?: string;
}

export interface Tool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  catalogMode: "direct-only";
  execute(
    id: string,
    input: Record<string, unknown>,
  ): Promise<{ content: { type: "text"; text: string }[]; details: object }>;
}

export interface CommandContext {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  channel?: string;
  senderId?: string;
  args?: string;
}

export interface ChatCommand {
  name: string;
  description: string;
  acceptsArgs: boolean;
  handler(context: CommandContext): Promise<{ text: string }>;
}

export interface Program {
  command(usage: string): Program;
  description(text: string): Program;
  option(flags: string, description: string, usual?: string): Program;
  action<Arguments extends unknown[]>(run: (...given: Arguments) => Promise<void>): Program;
}

export interface Api {
  config: HostConfig;
  pluginConfig?: object;
  logger: { info(message: string): void; warn(message: string): void };
  on(
    name: "before_prompt_build",
    run: (event: PromptEvent, context: TurnContext) => Promise<{ prependContext: string } | undefined>,
  ): void;
  on(name: "agent_end", run: (event: EndEvent, context: TurnContext) => Promise<void>): void;
  registerTool(make: (context: ToolContext) => Tool, options: { name: string }): void;
  registerCommand(command: ChatCommand): void;
  registerCli(add: (context: { program: Program }) => void, options: { descriptors: object[] }): void;
  registerMemoryCapability(capability: { promptBuilder(context: { availableTools: Set<string> }): string[] }): void;
}
