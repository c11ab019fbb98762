import { Fragment, h, type VNode } from "preact";
import { useChange } from "../api/change.js";
import { call } from "../api/client.js";
import { useCall } from "../api/load.js";
import type { Changed, Doubt, Memory } from "../api/types.js";
import { capital, clip, count, day, who } from "../format.js";
import { OtherForms } from "../memory/forms.js";
import { MemoryLink } from "../memory/row.js";
import { once } from "../parts/controls.js";
import { SpaceName, usePersonal } from "../parts/spaces.js";
import { Empty, Loaded } from "../parts/states.js";
import { linkTo } from "../route.js";
import { InSpace, type Notice, useMay, useSession } from "../session.js";

/** Each pair takes two more calls, for its forms. */
const SHOWN_PAIRS = 10;

export function Review(): VNode {
  const queue = useCall("review", { limit: SHOWN_PAIRS });
  const maySettle = useMay("write");
  const personal = usePersonal();
  return (
    <Fragment>
      <Loaded from={queue}>
        {({ pairs, more }) => (
          <Fragment>
            {!maySettle && pairs.length > 0 && <p class="muted">Your token can read these, but not settle them.</p>}
            {pairs.map((pair) => (
              <Pair key={pair.earlier.id + pair.later.id} pair={pair} isStale={queue.busy} />
            ))}
            {more && <p class="muted">More are waiting, and appear as these are settled.</p>}
            {pairs.length === 0 && (
              <Empty icon="review" title="Nothing to review">
                <p>
                  When it is unclear whether a new fact in <SpaceName /> replaces an old one, both are kept and the pair
                  appears here.
                </p>
              </Empty>
            )}
          </Fragment>
        )}
      </Loaded>
      {personal && (
        <InSpace name={personal}>
          <WaitingThere />
        </InSpace>
      )}
    </Fragment>
  );
}

function WaitingThere(): VNode | null {
  const { space } = useSession();
  const { value } = useCall("review");
  if (!value?.pairs.length) return null;
  return (
    <p class="muted centered">
      <a href={linkTo("review", { space })}>
        Your personal space has {value.more && "over "}
        {count(value.pairs.length, "pair")} to review.
      </a>
    </p>
  );
}

/** What a decision made of a fact, if it no longer stands by itself. */
function fate(memory: Memory): string | undefined {
  const quoted = `“${clip(memory.text, 60)}”`;
  if (memory.forgotten_at) return `${quoted} is forgotten.`;
  if (memory.fact?.merged_into) return `${quoted} now counts as a repeat.`;
  return memory.status === "replaced" ? `${quoted} is replaced.` : undefined;
}

function Pair({ pair: { earlier, later, reason }, isStale }: { pair: Doubt; isStale: boolean }): VNode {
  const { space } = useSession();
  const { change, busy } = useChange();
  const maySettle = useMay("write");

  /** Says what the two facts are now, whatever was asked for. */
  async function describe(warnings: string[]): Promise<{ notice: Notice; now: Memory[] }> {
    const shown = [earlier, later].map(({ id }) => call(space, "show", { id }));
    const now = await Promise.all(shown).catch(() => []);
    const isOpen = now[0]?.fact?.disputed_with.includes(later.id);
    const standing = isOpen ? "The pair is up for review again." : "Both hold.";
    const text = now.length ? now.flatMap((memory) => fate(memory) ?? []).join(" ") || standing : "Done.";
    return { notice: { text, details: warnings }, now };
  }
  const undone = async ({ warnings }: Changed): Promise<Notice> => (await describe(warnings)).notice;
  async function settled({ warnings }: Changed): Promise<Notice> {
    const { notice, now } = await describe(warnings);
    // Keeping the earlier forgets the later, and stores no decision to take back.
    const undo = (): unknown =>
      now[1]?.forgotten_at
        ? change("restore", { ids: [later.id] }, undone)
        : change("settle", { id: later.id, other: earlier.id, decision: "reopen" }, undone);
    return { ...notice, undo: now.length ? undo : undefined };
  }
  async function settle(memory: Memory, decision: string): Promise<void> {
    const other = memory === later ? earlier : later;
    await change("settle", { id: memory.id, other: other.id, decision }, settled);
    // The button goes away with its pair, and the next Tab should reach the next one.
    document.querySelector("main")?.focus({ preventScroll: true });
  }

  const button = (label: string, memory: Memory, decision: string): VNode => (
    <button type="button" disabled={busy || isStale} onClick={once(() => settle(memory, decision))}>
      {label}
    </button>
  );
  const side = (memory: Memory, when: string, loss: string): VNode => (
    <div class="side">
      <p class="eyebrow">{`${capital(when)} · ${day(memory.time)} · ${who(memory)}`}</p>
      <MemoryLink memory={memory} />
      <OtherForms id={memory.id} intro={`If you keep the other, these are ${loss} with it:`} />
      {maySettle && <div class="keep">{button(`Keep the ${when}`, memory, "keep")}</div>}
    </div>
  );
  return (
    <article class="card pair">
      {side(earlier, "earlier", "marked as replaced")}
      {side(later, "later", "forgotten")}
      <footer class="spread">
        <p class="muted small">{capital(reason)}</p>
        {maySettle && (
          <div class="actions">
            {button("Both hold", later, "both")}
            {button("They say the same", later, "same")}
          </div>
        )}
      </footer>
    </article>
  );
}
