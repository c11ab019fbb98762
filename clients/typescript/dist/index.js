import { connect, segment } from "./caller.js";
import { ClientOperations, SpaceOperations } from "./operations.js";
export { HeirloomError } from "./error.js";
/** A connection to `heirloom serve`. */
export class Client extends ClientOperations {
    constructor(options = {}) {
        super(connect(options));
    }
    /** The space of this name. Its first write creates it. */
    space(name = "default") {
        return new Space(this.under(`/v1/spaces/${segment("space", name)}`), name);
    }
}
/** One person's or one team's memory. */
export class Space extends SpaceOperations {
    name;
    /** Use `Client.space`. */
    constructor(connection, name) {
        super(connection);
        this.name = name;
    }
    /** Stream in messages, past chats or an export. Broken records are reported, and the others stored. */
    async importFrom(file, { signal } = {}) {
        // Node asks for `duplex` with a stream.
        const init = { method: "POST", body: file, signal, duplex: "half" };
        return this.read(await this.send("/import", init));
    }
    /** The space as JSON Lines that `importFrom` restores. The stream fails if the export is cut off. */
    async export(options = {}) {
        const response = await this.post("/export", options.filter ?? {}, options.signal);
        return response.body ?? new Blob().stream();
    }
}
