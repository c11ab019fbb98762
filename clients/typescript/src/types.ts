import type { components } from "./schemas.js";

/** Every request and reply, by its name in the OpenAPI document, such as `Schemas["Hit"]`. */
export type Schemas = components["schemas"];

/** A message in Heirloom's form, or as OpenAI's, Anthropic's or LangChain's SDK gives it. */
export type ChatMessage = Schemas["Message"] | object;

export interface CallOptions {
  /** Cancels the call, as `AbortSignal.timeout(5000)` does. It replaces the client's timeout. */
  signal?: AbortSignal;
}

export interface ClientOptions {
  /** The server. The default is `HEIRLOOM_SERVER`, and then `http://127.0.0.1:7411`. */
  url?: string;
  /** The default is `HEIRLOOM_TOKEN`. */
  token?: string;
  /** The milliseconds that a call may take, other than an import or an export. The default is 120,000. */
  timeout?: number;
  /** Takes the place of the global `fetch`. */
  fetch?: typeof fetch;
}
