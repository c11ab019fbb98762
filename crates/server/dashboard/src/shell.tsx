import { h, type VNode } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failure, request } from "./api/client.js";
import { useLoad } from "./api/load.js";
import type { SpaceList, Token } from "./api/types.js";
import { MemoryPanel } from "./memory/panel.js";
import { Notices } from "./parts/notices.js";
import { Failed } from "./parts/states.js";
import { adjust, linkTo, type Route, useRoute } from "./route.js";
import { InSpace, type Notice, SessionContext } from "./session.js";
import { Sidebar } from "./sidebar.js";
import { type View, viewNamed } from "./views/index.js";

interface Props {
  token: Token | null;
  list: SpaceList;
}

/** An address without a space gets the largest written into it, so that no bookmark moves when another grows. */
export function Shell({ token, list }: Props): VNode | null {
  const route = useRoute();
  const { space } = route.params;
  useLayoutEffect(() => {
    if (space) return;
    const largest = list.spaces.toSorted((one, other) => other.memories - one.memories)[0];
    adjust({ space: largest?.name ?? token?.spaces[0] ?? list.personal ?? "default" });
  }, [route]);
  return space ? <Frame token={token} list={list} route={route} space={space} /> : null;
}

function Frame({ token, list, route: { view: name, params }, space }: Props & { route: Route; space: string }): VNode {
  const [revision, setRevision] = useState(0);
  const [notice, notify] = useState<Notice | undefined>(undefined);
  const main = useRef<HTMLElement>(null);
  // A project's space appears when an agent first works there.
  const latest = useLoad(
    "spaces",
    async (signal) => (revision ? request<SpaceList>("v1/spaces", undefined, signal) : list),
    revision,
  );
  const { spaces } = latest.value ?? list;
  const personal = list.personal ?? undefined;
  const isEmpty = !spaces.some(({ name, memories }) => name === space && memories > 0);
  const names = [...new Set([...spaces.map(({ name }) => name), ...(token?.spaces ?? []), space])];
  const view = viewNamed(name);
  const refresh = (): void => setRevision((last) => last + 1);

  const shown = useRef(view);
  useEffect(() => {
    document.title = `${view.title} · ${space} · Heirloom`;
    notify(undefined);
    // A screen reader then starts at the new view, unless that has put the focus in one of its fields.
    if (shown.current !== view && !main.current?.contains(document.activeElement)) main.current?.focus();
    shown.current = view;
    scrollTo(0, 0);
  }, [view, space]);
  useEffect(() => {
    const onReturn = (): unknown => document.hidden || refresh();
    document.addEventListener("visibilitychange", onReturn);
    addEventListener("keydown", searchOnSlash);
    return () => {
      document.removeEventListener("visibilitychange", onReturn);
      removeEventListener("keydown", searchOnSlash);
    };
  }, []);

  return (
    <SessionContext.Provider value={{ space, personal, isEmpty, token, revision, refresh, notice, notify }}>
      <div class="shell">
        <Sidebar view={view} spaces={names} skip={() => main.current?.focus()} />
        <main ref={main} tabIndex={-1}>
          <header class="page-head">
            <h1>{view.title}</h1>
            <p>{view.summary}</p>
          </header>
          <Content key={`${view.name} ${space}`} view={view} params={params} />
          <Notices isMuted={Boolean(params.memory)} />
        </main>
      </div>
      {params.memory && (
        <InSpace name={params.in ?? space}>
          <MemoryPanel id={params.memory} />
        </InSpace>
      )}
    </SessionContext.Provider>
  );
}

function Content({ view, params }: { view: View; params: Route["params"] }): VNode {
  const [error, retry] = useErrorBoundary();
  return error ? <Failed failure={Failure.of(error)} retry={retry} /> : <view.Page params={params} />;
}

function searchOnSlash(event: KeyboardEvent): void {
  const isTaken = (event.target as Element).closest("input, textarea, select, dialog");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTaken) return;
  event.preventDefault();
  const field = document.getElementById("query");
  if (field) field.focus();
  else location.hash = linkTo("search");
}
