/** What went wrong. `code` is stable, and the same on every interface; `message` is not. */
export class HeirloomError extends Error {
    name = "HeirloomError";
    code;
    /** The field of the request that is at fault. */
    field;
    /** The next step. */
    hint;
    /** The HTTP status, if there was an answer. */
    status;
    /** The seconds that the server asks you to wait. */
    retryAfter;
    constructor(error, response, cause) {
        super(error.hint ? `${error.message}; ${error.hint}` : error.message, cause === undefined ? {} : { cause });
        this.code = error.code;
        this.field = error.field ?? undefined;
        this.hint = error.hint ?? undefined;
        this.status = response?.status;
        this.retryAfter = Number(response?.headers.get("retry-after")) || undefined;
    }
}
export function invalid(field, fault) {
    return new HeirloomError({ code: "invalid_input", message: `\`${field}\` ${fault}`, field });
}
