import type { Replies } from "./types.js";

const TOKEN_KEY = "heirloom.token";

/** Sent on the window when the server turns the token down. */
export const TOKEN_REFUSED = "token-refused";

export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }

  static of(cause: unknown): Failure {
    return cause instanceof Failure ? cause : new Failure("internal", String(cause), "reload the page");
  }
}

/** It lasts as long as the tab, and is never part of an address. */
export const token = {
  get: (): string | null => sessionStorage.getItem(TOKEN_KEY),
  set: (secret: string): void => sessionStorage.setItem(TOKEN_KEY, secret),
  clear: (): void => sessionStorage.removeItem(TOKEN_KEY),
};

/** Paths are relative, so that a proxy can put the server under any prefix. */
export async function request<T>(path: string, body?: object, signal?: AbortSignal): Promise<T> {
  const secret = token.get();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", ...(secret && { authorization: `Bearer ${secret}` }) },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Failure("unreachable", "the server does not answer", "check that `heirloom ui` or `serve` still runs");
  });
  const reply = await response.json().catch(() => undefined);
  if (response.ok && reply) return reply;
  const {
    code = "internal",
    message = `the server answered with status ${response.status}`,
    hint,
  } = reply?.error ?? {};
  if (code === "unauthorized") dispatchEvent(new Event(TOKEN_REFUSED));
  throw new Failure(code, message, hint);
}

export const pathIn = (space: string, name: string): string => `v1/spaces/${encodeURIComponent(space)}/${name}`;

/** For what may have been erased since its address was made. */
export function unlessMissing<T>(reply: Promise<T>): Promise<T | null> {
  return reply.catch((cause) => {
    if (Failure.of(cause).code === "not_found") return null;
    throw cause;
  });
}

export function call<K extends keyof Replies>(
  space: string,
  name: K,
  body: object,
  signal?: AbortSignal,
): Promise<Replies[K]> {
  return request(pathIn(space, name), body, signal);
}
