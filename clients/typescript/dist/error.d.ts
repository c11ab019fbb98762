import type { Schemas } from "./types.js";
/** What went wrong. `code` is stable, and the same on every interface; `message` is not. */
export declare class HeirloomError extends Error {
    readonly name = "HeirloomError";
    readonly code: Schemas["ErrorCode"];
    /** The field of the request that is at fault. */
    readonly field: string | undefined;
    /** The next step. */
    readonly hint: string | undefined;
    /** The HTTP status, if there was an answer. */
    readonly status: number | undefined;
    /** The seconds that the server asks you to wait. */
    readonly retryAfter: number | undefined;
    constructor(error: Schemas["Error"], response?: Response, cause?: unknown);
}
export declare function invalid(field: string, fault: string): HeirloomError;
