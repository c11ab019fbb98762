import { HeirloomError, invalid } from "./error.js";
import type { CallOptions, ClientOptions, Schemas } from "./types.js";

const DEFAULT_URL = "http://127.0.0.1:7411";
const DEFAULT_TIMEOUT = 120_000;

export interface Connection {
  /** With any prefix, and without a slash at its end. */
  url: string;
  headers: Record<string, string>;
  timeout: number;
  fetch: typeof fetch;
}

export function connect(options: ClientOptions): Connection {
  const { process } = globalThis as { process?: { env: Record<string, string | undefined> } };
  const url = (options.url || process?.env.HEIRLOOM_SERVER || DEFAULT_URL).trim().replace(/\/+$/, "");
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw invalid("url", `is not an HTTP address such as ${DEFAULT_URL}`);
  }
  const token = (options.token ?? process?.env.HEIRLOOM_TOKEN ?? "").trim();
  if (/[^ -~]/.test(token)) throw invalid("token", "holds a character that no token has");
  return {
    url,
    headers: token ? { authorization: `Bearer ${token}` } : {},
    timeout: options.timeout ?? DEFAULT_TIMEOUT,
    fetch: options.fetch ?? ((input, init) => fetch(input, init)),
  };
}

/** A value as one part of a path. */
export function segment(field: string, value: unknown): string {
  if (typeof value !== "string" || ["", ".", ".."].includes(value) || /\p{Surrogate}/u.test(value)) {
    throw invalid(field, `cannot be ${JSON.stringify(value)}`);
  }
  return encodeURIComponent(value);
}

export class Caller {
  // It is private so that logging a client does not print its token.
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  protected under(prefix: string): Connection {
    return { ...this.#connection, url: this.#connection.url + prefix };
  }

  protected async call<Reply>(
    method: string,
    route: string,
    request: CallOptions & Record<string, unknown>,
  ): Promise<Reply> {
    const { signal = AbortSignal.timeout(this.#connection.timeout), ...fields } = request;
    if (method === "POST") return this.read(await this.post(route, fields, signal));
    let path = route;
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(fields)) {
      if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, segment(name, value));
      else if (value !== undefined) query.set(name, String(value));
    }
    return this.read(await this.send(`${path}?${query}`, { method, signal }));
  }

  protected async post(path: string, fields: object, signal: AbortSignal | undefined): Promise<Response> {
    let body: string;
    try {
      body = JSON.stringify(fields);
    } catch (cause) {
      throw invalid("body", `cannot be written as JSON: ${cause}`);
    }
    return this.send(path, { method: "POST", body, headers: { "content-type": "application/json" }, signal });
  }

  /** Returns a response that is a success. */
  protected async send(path: string, init: RequestInit): Promise<Response> {
    const { url, headers, fetch } = this.#connection;
    let response: Response;
    try {
      response = await fetch(url + path, { ...init, headers: { ...headers, ...init.headers }, redirect: "manual" });
    } catch (cause) {
      throw this.#failure("gave no answer", undefined, cause);
    }
    if (response.ok) return response;
    const { error } = (await this.read<Partial<Schemas["Failure"]> | null>(response)) ?? {};
    throw error?.code ? new HeirloomError(error, response) : this.#failure("is not Heirloom", response);
  }

  protected async read<Reply>(response: Response): Promise<Reply> {
    try {
      return await response.json();
    } catch (cause) {
      throw this.#failure(`answered with status ${response.status}, and not as Heirloom does`, response, cause);
    }
  }

  /** The caller's own abort stays what it is. */
  #failure(what: string, response?: Response, cause?: unknown): Error {
    if (cause instanceof Error && cause.name === "AbortError") return cause;
    const message = `${new URL(this.#connection.url).host} ${what}`;
    const hint = "check that `heirloom serve` runs there";
    return new HeirloomError({ code: "unavailable", message, hint }, response, cause);
  }
}
