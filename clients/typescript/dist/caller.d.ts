import type { CallOptions, ClientOptions } from "./types.js";
export interface Connection {
    /** With any prefix, and without a slash at its end. */
    url: string;
    headers: Record<string, string>;
    timeout: number;
    fetch: typeof fetch;
}
export declare function connect(options: ClientOptions): Connection;
/** A value as one part of a path. */
export declare function segment(field: string, value: unknown): string;
export declare class Caller {
    #private;
    constructor(connection: Connection);
    protected under(prefix: string): Connection;
    protected call<Reply>(method: string, route: string, request: CallOptions & Record<string, unknown>): Promise<Reply>;
    protected post(path: string, fields: object, signal: AbortSignal | undefined): Promise<Response>;
    /** Returns a response that is a success. */
    protected send(path: string, init: RequestInit): Promise<Response>;
    protected read<Reply>(response: Response): Promise<Reply>;
}
