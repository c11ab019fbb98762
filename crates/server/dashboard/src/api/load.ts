import { useEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session.js";
import { call, Failure } from "./client.js";
import type { Replies } from "./types.js";

/** While it is busy, `value` is still the answer before, so that nothing flickers. */
export interface Loading<T> {
  value?: T;
  failure?: Failure;
  busy: boolean;
  retry: () => void;
}

/** Loads again whenever `key` changes. A late answer to an earlier key is dropped. */
export function useLoad<T>(key: unknown, load: (signal: AbortSignal) => Promise<T>): Loading<T> {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; value?: T; failure?: Failure }>({});
  const to = JSON.stringify([key, attempt]);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    load(signal).then(
      (value) => signal.aborted || setAnswer({ to, value }),
      (cause) => signal.aborted || setAnswer({ to, failure: Failure.of(cause) }),
    );
    return () => controller.abort();
  }, [to]);
  const busy = answer.to !== to;
  return { ...answer, failure: busy ? undefined : answer.failure, busy, retry: () => setAttempt((last) => last + 1) };
}

/** One call on the space, which is made again after every change. */
export function useCall<K extends keyof Replies>(name: K, body: object = {}): Loading<Replies[K]> {
  const { space, revision } = useSession();
  return useLoad([space, revision, name, body], (signal) => call(space, name, body, signal));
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
  const loading = useLoad([list, revision, count], async (signal) => {
    const of = `${revision} ${list}`;
    const pages = known.current.of === of ? [...known.current.pages] : [];
    while (pages.length < count && pages.at(-1)?.next !== null) {
      pages.push(await call(space, name, { ...body, cursor: pages.at(-1)?.next }, signal));
    }
    known.current = { of, pages };
    return pages;
  });
  const more = loading.value?.at(-1)?.next ? () => setWanted({ list, count: count + 1 }) : undefined;
  return { ...loading, value: loading.value?.flatMap(entries), more };
}
