import type { Kind, Said } from "./api/types.js";

export const DAY_MS = 86_400_000;

export const KINDS: Record<Kind, { one: string; many: string }> = {
  episode: { one: "Message", many: "Messages" },
  fact: { one: "Fact", many: "Facts" },
  note: { one: "Note", many: "Notes" },
  working: { one: "Working item", many: "Working items" },
};

export const ALL_KINDS = Object.keys(KINDS) as Kind[];

export const kindOf = ({ kind, tags }: Said): string =>
  kind === "note" && tags.includes("digest") ? "Digest" : KINDS[kind].one;

export const HOSTS = { "claude-code": "Claude Code", codex: "Codex" };

export const hostName = (name: string): string => Object.entries(HOSTS).find(([key]) => key === name)?.[1] ?? name;

function formatter(options: Intl.DateTimeFormatOptions): (time: string | number) => string {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time) => format.format(new Date(time));
}

export const day = formatter({ dateStyle: "medium" });
export const shortDay = formatter({ day: "numeric", month: "short" });
export const month = formatter({ month: "short", year: "numeric" });
export const clock = formatter({ timeStyle: "short" });
export const moment = formatter({ dateStyle: "medium", timeStyle: "short" });

/** A calendar day, such as `2026-03-01`, as a time that falls on it in the reader's zone. */
export function noonOf(isoDay: string): number {
  return new Date(`${isoDay}T12:00`).getTime();
}

/** The day on the reader's calendar, such as `2026-03-01`. */
export function isoDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const number = (value: number): string => value.toLocaleString();
export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;
export const memories = (value: number): string => count(value, "memory", "memories");
export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const who = (said: Said): string => said.speaker ?? capital(said.role);

export function clip(text: string, length: number): string {
  const start = [...text.slice(0, 2 * length + 1)];
  return start.length > length ? `${start.slice(0, length).join("").trimEnd()}…` : text;
}

/** The last instant of a day on the reader's calendar, if the text names one. */
export function endOfDay(isoDay?: string): string | undefined {
  const end = new Date(`${isoDay}T23:59:59.999`);
  return Number.isNaN(end.getTime()) ? undefined : end.toISOString();
}
