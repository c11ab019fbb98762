import { Fragment, h, type VNode } from "preact";
import { useChange } from "../api/change.js";
import { useCall } from "../api/load.js";
import type { Doubt, Memory } from "../api/types.js";
import { capital, clip, day, who } from "../format.js";
import { MemoryLink } from "../memory/row.js";
import { Empty, Loaded } from "../parts/states.js";
import { useMay } from "../session.js";

export function Review(): VNode {
  const queue = useCall("review");
  return (
    <Loaded from={queue}>
      {({ pairs, more }) => (
        <Fragment>
          {pairs.map((pair) => (
            <Pair key={pair.earlier.id + pair.later.id} pair={pair} isStale={queue.busy} />
          ))}
          {more && <p class="muted">More are waiting, and appear as you settle these.</p>}
          {pairs.length === 0 && (
            <Empty icon="review" title="Nothing to review">
              <p>When it is unclear whether a new fact replaces an old one, both are kept and the pair appears here.</p>
            </Empty>
          )}
        </Fragment>
      )}
    </Loaded>
  );
}

function Pair({ pair: { earlier, later, reason }, isStale }: { pair: Doubt; isStale: boolean }): VNode {
  const { change, busy } = useChange();
  const maySettle = useMay("write");
  async function settle(memory: Memory, decision: string, text: string): Promise<void> {
    const other = memory === later ? earlier : later;
    await change("settle", { id: memory.id, other: other.id, decision }, () => ({ text }));
    // The button goes away with its pair, and the next Tab should reach the next one.
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  // The second click of a double click would land on the pair that moves up.
  const button = (label: string, ...decision: Parameters<typeof settle>): VNode => (
    <button type="button" disabled={busy || isStale} onClick={(event) => event.detail > 1 || settle(...decision)}>
      {label}
    </button>
  );
  const side = (memory: Memory, when: string, fate: string): VNode => (
    <div class="side">
      <p class="eyebrow">{`${capital(when)} · ${day(memory.time)} · ${who(memory)}`}</p>
      <MemoryLink memory={memory} />
      {maySettle && button(`Keep the ${when}`, memory, "keep", `Kept “${clip(memory.text, 60)}” ${fate}`)}
    </div>
  );
  return (
    <article class="card pair">
      {side(earlier, "earlier", "The other is in Forgotten.")}
      {side(later, "later", "The other is in its history.")}
      <footer class="spread">
        <p class="muted small">{capital(reason)}</p>
        {maySettle && (
          <div class="actions">
            {button("Both hold", later, "both", "Both hold.")}
            {button("They say the same", later, "same", "Merged into the earlier.")}
          </div>
        )}
      </footer>
    </article>
  );
}
