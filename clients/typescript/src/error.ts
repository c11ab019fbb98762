import type { Schemas } from "./types.js";

/** What went wrong. `code` is stable, and the same on every interface; `message` is not. */
export class HeirloomError extends Error {
  override readonly name = "HeirloomError";
  readonly code: Schemas["ErrorCode"];
  /** The field of the request that is at fault. */
  readonly field: string | undefined;
  /** The next step. */
  readonly hint: string | undefined;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  /** The seconds that the server asks you to wait. */
  readonly retryAfter: number | undefined;

  constructor(error: Schemas["Error"], response?: Response, cause?: unknown) {
    super(error.hint ? `${error.message}; ${error.hint}` : error.message, cause === undefined ? {} : { cause });
    this.code = error.code;
    this.field = error.field ?? undefined;
    this.hint = error.hint ?? undefined;
    this.status = response?.status;
    this.retryAfter = Number(response?.headers.get("retry-after")) || undefined;
  }
}

export function invalid(field: string, fault: string): HeirloomError {
  return new HeirloomError({ code: "invalid_input", message: `\`${field}\` ${fault}`, field });
}
