import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { usePages } from "../api/load.js";
import type { Memory } from "../api/types.js";
import { useHiding } from "../memory/hiding.js";
import { Removal, type Removing } from "../memory/removal.js";
import { MemoryRow } from "../memory/row.js";
import { forgottenWords } from "../memory/words.js";
import { once, submitting } from "../parts/controls.js";
import { SpaceName } from "../parts/spaces.js";
import { Empty, Loaded, More } from "../parts/states.js";
import { useMay, useMayErase } from "../session.js";

export function Forgotten(): VNode {
  const memories = usePages("list", { forgotten: true }, (page) => page.memories);
  const { apply, busy } = useHiding();
  const mayChange = useMay("write");
  function row(memory: Memory): VNode {
    const text = memory.forgotten_at ? memory.text : forgottenWords(memory);
    const restore = (
      <button
        type="button"
        disabled={busy || memories.busy}
        onClick={once(() => apply("restore", { ids: [memory.id] }))}
      >
        Restore
      </button>
    );
    return (
      <MemoryRow key={memory.id} memory={{ ...memory, text, hidden: undefined }} aside={mayChange && restore}>
        {!memory.forgotten_at && <p class="muted small">Only these words of it are forgotten.</p>}
      </MemoryRow>
    );
  }
  return (
    <Fragment>
      {mayChange && <BySubject />}
      <Loaded from={memories}>
        {(list) =>
          list.length ? (
            <div class="card">
              <ul class="rows">{list.map(row)}</ul>
              <More of={memories} />
            </div>
          ) : (
            <Empty icon="forgotten" title="Nothing is forgotten">
              <p>
                No memory of <SpaceName /> is hidden from agents.
                {mayChange && " What you forget waits here until you restore or erase it."}
              </p>
            </Empty>
          )
        }
      </Loaded>
    </Fragment>
  );
}

function BySubject(): VNode {
  const [subject, setSubject] = useState("");
  const [action, setAction] = useState<Removing | undefined>(undefined);
  const about = subject.trim();
  return (
    <Fragment>
      <form class="card padded subject" onSubmit={submitting(() => setAction("forget"))}>
        <label class="field">
          Forget everything about
          <input
            dir="auto"
            placeholder="A person, a place or a thing"
            value={subject}
            onInput={(event) => setSubject(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary" disabled={!about}>
          Forget…
        </button>
        {useMayErase() && (
          <button type="button" class="danger" disabled={!about} onClick={() => setAction("erase")}>
            Erase…
          </button>
        )}
      </form>
      {action && (
        <Removal action={action} selection={{ about }} close={() => setAction(undefined)} done={() => setSubject("")} />
      )}
    </Fragment>
  );
}
