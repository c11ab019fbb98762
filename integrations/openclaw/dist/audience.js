/** Who will read a reply decides which memory it may draw on. Where that is not known, none is used. */
import { createHash } from "node:crypto";
const OWNER = "owner";
/** Only someone who is signed in to the gateway reaches these. */
const LOCAL_CHANNELS = ["webchat", "tui", "cli"];
/** Their replies go back to whichever chat started them. */
const UNATTENDED = /^(subagent|cron|hook|acp|internal[^:]*)(:|$)/;
const CHAT = /^(?:([^:]+):(?:[^:]+:)??)??(direct|dm|group|channel):(.+?)(?::(?:thread|topic):.*)?$/;
const API_USER = /^(openai|openresponses)-user:(.+)$/;
const LONGEST_NAME_BYTES = 200;
/** The audience, or the reason why there is no memory here. */
export function audienceOf(origin, settings, config) {
    const key = /^(?:agent:([^:]+):)?(.+)$/.exec(origin.sessionKey ?? "");
    const [agent, session] = [key?.[1] ?? origin.agentId, key?.[2]];
    if (!agent || !session)
        return "this conversation has no session";
    if (/(^|:)incognito-/.test(session))
        return "this chat is incognito";
    if (UNATTENDED.test(session))
        return "this is background work";
    const channel = origin.channel && !LOCAL_CHANNELS.includes(origin.channel) ? origin.channel : undefined;
    const sender = channel && origin.senderId ? `${channel}:${origin.senderId}` : undefined;
    const [, keyChannel = channel, kind, peer] = CHAT.exec(session) ?? [];
    if (kind === "group" || kind === "channel") {
        const speaker = sender ? (personOf(sender, settings) ?? sender.toLowerCase()) : channel ? "unknown" : OWNER;
        return { space: spaceName(agent, `group:${keyChannel ?? "unknown"}:${peer}`), speaker };
    }
    if (kind)
        return directChat(agent, sender ?? `${keyChannel ?? "unknown"}:${peer}`, settings);
    const [, api, user] = API_USER.exec(session) ?? [];
    if (api)
        return directChat(agent, `${api}:${user}`, settings);
    if (!origin.channel && origin.senderId)
        return "the channel is not known";
    if (!channel)
        return ownersChat(agent, settings);
    if (!sender)
        return "the sender is not known";
    if (!holdsOnlyDirectChats(session, config))
        return "this session may be shared with a group";
    return directChat(agent, sender, settings);
}
export function ownersChat(agent, settings) {
    return { space: spaceName(agent, OWNER), personal: settings.user };
}
function directChat(agent, account, settings) {
    const person = personOf(account, settings);
    if (person === OWNER)
        return ownersChat(agent, settings);
    return { space: spaceName(agent, person ? `person:${person}` : `direct:${account.toLowerCase()}`) };
}
/** OpenClaw, too, takes no notice of the case of an account. */
function personOf(account, settings) {
    const isIt = (other) => other.toLowerCase() === account.toLowerCase();
    return Object.entries(settings.links).find(([, accounts]) => accounts.some(isIt))?.[0];
}
/** Once groups are routed into the main session, nothing tells their turns from those of direct chats. */
function holdsOnlyDirectChats(session, config) {
    const isMain = session.replace(/:thread:.*/, "") === (config.session?.mainKey ?? "main").toLowerCase();
    return isMain && [config, ...(config.bindings ?? [])].every((route) => route.session?.groupScope !== "main");
}
function spaceName(agent, chat) {
    const name = `openclaw:${agent}:${chat}`;
    if (Buffer.byteLength(name) <= LONGEST_NAME_BYTES && !/[\p{Cc}\s]/u.test(name))
        return name;
    return `openclaw:#${createHash("sha256").update(name).digest("hex").slice(0, 32)}`;
}
