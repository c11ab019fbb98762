import { useEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session.js";
import { call, Failure, pathIn, request } from "./client.js";
import type { Readings, Replies } from "./types.js";

/** While it is busy, `value` is still the answer before, so that nothing flickers. */
export interface Loading<T> {
  value?: T;
  failure?: Failure;
  busy: boolean;
  retry: () => void;
}

interface Answer<T> {
  subject?: string;
  to?: string;
  value?: T;
  failure?: Failure;
}

/**
 * Loads again whenever `key` or `version` changes. A late answer to an earlier one is dropped.
 *
 * If only a new version fails to load, the old value stays beside the failure, and with it whatever is being typed.
 */
export function useLoad<T>(key: unknown, load: (signal: AbortSignal) => Promise<T>, version?: unknown): Loading<T> {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<Answer<T>>({});
  const subject = JSON.stringify(key);
  const to = JSON.stringify([key, version, attempt]);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    function fail(cause: unknown): void {
      const failure = Failure.of(cause);
      const isRefusal = ["not_found", "forbidden"].includes(failure.code);
      setAnswer((last) => ({
        subject,
        to,
        failure,
        value: last.subject === subject && !isRefusal ? last.value : undefined,
      }));
    }
    load(signal).then(
      (value) => signal.aborted || setAnswer({ subject, to, value }),
      (cause) => signal.aborted || fail(cause),
    );
    return () => controller.abort();
  }, [to]);
  const busy = answer.to !== to;
  const retry = (): void => setAttempt((last) => last + 1);
  return { value: answer.value, failure: busy ? undefined : answer.failure, busy, retry };
}

/** One call on the space, which is made again after every change. */
export function useCall<K extends keyof Replies>(name: K, body: object = {}): Loading<Replies[K]> {
  const { space, revision } = useSession();
  return useLoad([space, name, body], (signal) => call(space, name, body, signal), revision);
}

/** The same for a route that takes nothing. */
export function useGet<K extends keyof Readings>(name: K): Loading<Readings[K]> {
  const { space, revision } = useSession();
  return useLoad([space, name], (signal) => request(pathIn(space, name), undefined, signal), revision);
}

export interface Pages<T> extends Loading<T[]> {
  /** Loads the next page, if there is one. */
  more?: () => void;
}

/** A list that grows a page at a time. After a change, as many pages as were shown are read again. */
export function usePages<K extends "list" | "facts" | "threads", T>(
  name: K,
  body: object,
  entries: (page: Replies[K]) => T[],
): Pages<T> {
  const { space, revision } = useSession();
  const list = JSON.stringify([space, name, body]);
  const [wanted, setWanted] = useState({ list, count: 1 });
  const count = wanted.list === list ? wanted.count : 1;
  const known = useRef({ of: "", pages: [] as Replies[K][] });
  async function load(signal: AbortSignal): Promise<Replies[K][]> {
    const of = `${revision} ${list}`;
    const pages = known.current.of === of ? [...known.current.pages] : [];
    while (pages.length < count && pages.at(-1)?.next !== null) {
      pages.push(await call(space, name, { ...body, cursor: pages.at(-1)?.next }, signal));
    }
    known.current = { of, pages };
    return pages;
  }
  const loading = useLoad(list, load, [revision, count]);
  const more = loading.value?.at(-1)?.next ? () => setWanted({ list, count: count + 1 }) : undefined;
  return { ...loading, value: loading.value?.flatMap(entries), more };
}
