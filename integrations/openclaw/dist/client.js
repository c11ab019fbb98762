/** Passes an event to Heirloom, which decides all: through the program or, where that is missing, to a server. */
import { execFile } from "node:child_process";
/** The chat has no memory. The message is the reason. */
export class MemoryOff extends Error {
}
class NoProgram extends Error {
}
const LONGEST_REPLY_BYTES = 64 << 20;
/** A write may wait for a lock, and giving up on it gains nothing. */
const WRITE_TIMEOUTS_MS = { end: 25_000, store: 25_000, wipe: 600_000 };
export async function call(settings, { session, bindings }, { agentId, sessionKey, sessionId, channel, senderId, starts, space }, action) {
    const timeoutMs = WRITE_TIMEOUTS_MS[action.name] ?? settings.timeoutMs;
    const routing = { session, bindings: bindings?.map((binding) => ({ session: binding.session })) };
    const sent = { settings, routing, chat: { agentId, sessionKey, sessionId, channel, senderId, starts, space } };
    try {
        return parsed(await run(settings, { ...sent, action }, timeoutMs));
    }
    catch (error) {
        if (!(settings.server && error instanceof NoProgram))
            throw error;
    }
    // No text of a chat that has no memory leaves this machine.
    parsed(await post(settings, { ...sent, action: { name: "check" } }, timeoutMs));
    return parsed(await post(settings, { ...sent, action }, timeoutMs));
}
function parsed(text) {
    if (!text.startsWith("{"))
        throw new Error("the answer is not Heirloom's");
    const reply = JSON.parse(text);
    if (reply.error)
        throw new Error([reply.error.message, reply.error.hint].filter(Boolean).join("; "));
    if (reply.off)
        throw new MemoryOff(`memory is off here, since ${reply.off}`);
    return reply;
}
export function causeOf(error) {
    if (!(error instanceof Error))
        return String(error);
    return error.cause ? `${error.message}: ${causeOf(error.cause)}` : error.message;
}
async function post({ server = "", token }, sent, timeoutMs) {
    const response = await fetch(`${server.replace(/\/+$/, "")}/openclaw`, {
        method: "POST",
        headers: { "content-type": "application/json", ...(token ? { authorization: `Bearer ${token}` } : {}) },
        body: json(sent),
        redirect: "error",
        signal: AbortSignal.timeout(timeoutMs),
    });
    const text = await response.text();
    if (!response.ok && !text.startsWith('{"error":{'))
        throw new Error(`the server answered ${response.status}`);
    return text;
}
/** Text goes on stdin, where neither a shell nor the list of processes sees it. */
function run({ command: [program = "", ...flags] }, sent, timeout) {
    return new Promise((resolve, reject) => {
        const options = { timeout, maxBuffer: LONGEST_REPLY_BYTES, windowsHide: true };
        const child = execFile(program, [...flags, "--json", "plugin"], options, (error, stdout) => {
            const Fault = error?.code === "ENOENT" ? NoProgram : Error;
            if (error?.killed)
                reject(new Error(`Heirloom did not answer in ${timeout} ms`));
            else if (error && !stdout)
                reject(new Fault(`${error.message.trim()}; run \`heirloom setup openclaw\` again`));
            else
                resolve(stdout);
        });
        // A program that fails early does not read, and says why.
        child.stdin?.on("error", () => { }).end(json(sent));
    });
}
/** Half of a surrogate pair, as a cut message may end in, is not valid JSON text for Heirloom. */
function json(value) {
    return JSON.stringify(value, (_, field) => (typeof field === "string" ? field.replace(/\p{Cs}|\0/gu, "") : field));
}
