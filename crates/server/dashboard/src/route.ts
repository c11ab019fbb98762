// All that a view shows follows from the address, such as `#/facts?space=work&on=2026-03-01`.
// Browsers do not send that part, so a query reaches no proxy's log.
import { useLayoutEffect, useState } from "preact/hooks";

/** An empty value takes a parameter out. */
type Params = Record<string, string | undefined>;

export interface Route {
  view: string;
  params: Params;
}

function current(): Route {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

function spell({ view, params }: Route): string {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `#/${view}${query.size ? `?${query}` : ""}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const follow = (): void => setRoute(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** The address of a view of the same space. */
export function linkTo(view: string, params: Params = {}): string {
  return spell({ view, params: { space: current().params.space, ...params } });
}

/** The address of this view with some parameters changed. */
export function linkWith(changes: Params): string {
  const { view, params } = current();
  return spell({ view, params: { ...params, ...changes } });
}

/** The address of this view with a memory open. That may be of another space than the view. */
export function linkToMemory(id: string, space?: string): string {
  return linkWith({ memory: id, in: space === current().params.space ? "" : space });
}

/** The address of a conversation at one of its messages, which is marked. */
export function linkToMessage(space: string, thread: string, id: string): string {
  return linkTo("timeline", { space, thread, hit: id });
}

export function go(changes: Params): void {
  location.hash = linkWith(changes);
}

/** As `go`, but leaves no step for the back button. */
export function adjust(changes: Params): void {
  location.replace(linkWith(changes));
}
