import { type Connection, connect, segment } from "./caller.js";
import { ClientOperations, SpaceOperations } from "./operations.js";
import type { CallOptions, ClientOptions, Schemas } from "./types.js";

export { HeirloomError } from "./error.js";
export type { CallOptions, ChatMessage, ClientOptions, Schemas } from "./types.js";

/** A connection to `heirloom serve`. */
export class Client extends ClientOperations {
  constructor(options: ClientOptions = {}) {
    super(connect(options));
  }

  /** The space of this name. Its first write creates it. */
  space(name = "default"): Space {
    return new Space(this.under(`/v1/spaces/${segment("space", name)}`), name);
  }
}

/** One person's or one team's memory. */
export class Space extends SpaceOperations {
  readonly name: string;

  /** Use `Client.space`. */
  constructor(connection: Connection, name: string) {
    super(connection);
    this.name = name;
  }

  /** Stream in messages, past chats or an export. Broken records are reported, and the others stored. */
  async importFrom(
    file: string | Blob | Uint8Array | ReadableStream<Uint8Array>,
    { signal }: CallOptions = {},
  ): Promise<Schemas["Imported"]> {
    // Node asks for `duplex` with a stream.
    const init = { method: "POST", body: file, signal, duplex: "half" } as RequestInit;
    return this.read(await this.send("/import", init));
  }

  /** The space as JSON Lines that `importFrom` restores. The stream fails if the export is cut off. */
  async export(options: CallOptions & { filter?: Schemas["Filter"] } = {}): Promise<ReadableStream<Uint8Array>> {
    const response = await this.post("/export", options.filter ?? {}, options.signal);
    return response.body ?? new Blob().stream();
  }
}
