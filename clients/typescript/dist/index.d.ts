import { type Connection } from "./caller.js";
import { ClientOperations, SpaceOperations } from "./operations.js";
import type { CallOptions, ClientOptions, Schemas } from "./types.js";
export { HeirloomError } from "./error.js";
export type { CallOptions, ChatMessage, ClientOptions, Schemas } from "./types.js";
/** A connection to `heirloom serve`. */
export declare class Client extends ClientOperations {
    constructor(options?: ClientOptions);
    /** The space of this name. Its first write creates it. */
    space(name?: string): Space;
}
/** One person's or one team's memory. */
export declare class Space extends SpaceOperations {
    readonly name: string;
    /** Use `Client.space`. */
    constructor(connection: Connection, name: string);
    /** Stream in messages, past chats or an export. Broken records are reported, and the others stored. */
    importFrom(file: string | Blob | Uint8Array | ReadableStream<Uint8Array>, { signal }?: CallOptions): Promise<Schemas["Imported"]>;
    /** The space as JSON Lines that `importFrom` restores. The stream fails if the export is cut off. */
    export(options?: CallOptions & {
        filter?: Schemas["Filter"];
    }): Promise<ReadableStream<Uint8Array>>;
}
