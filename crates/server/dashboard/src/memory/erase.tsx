import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { useChange } from "../api/change.js";
import { call } from "../api/client.js";
import { useLoad } from "../api/load.js";
import { count, KINDS } from "../format.js";
import { Dialog } from "../parts/controls.js";
import { Loaded } from "../parts/states.js";
import { adjust } from "../route.js";
import { useSession } from "../session.js";

const memories = (number: number): string => count(number, "memory", "memories");

/** Shows all that an erasure would take, before it is made. */
export function Erase({ id, close }: { id: string; close: () => void }): VNode {
  const { space } = useSession();
  const { change, busy } = useChange();
  const [sources, setSources] = useState<string[]>([]);
  const ids = [id, ...sources];
  const preview = useLoad(ids, (signal) => call(space, "erase", { ids, dry_run: true }, signal));
  const spared = sources.length ? sources : (preview.value?.sources ?? []);

  async function erase(): Promise<void> {
    const reply = await change("erase", { ids }, ({ erased, warnings }) => ({
      text: `Erased ${memories(erased)}.`,
      details: warnings,
    }));
    close();
    if (reply) adjust({ memory: "" });
  }
  return (
    <Dialog class="confirm" label="Erase for good?" close={close}>
      <h2>Erase for good?</h2>
      <Loaded from={preview}>
        {({ erased, covered }) => (
          <Fragment>
            <p class="muted">This destroys {memories(erased)}, and cannot be undone. To hide one, forget it instead.</p>
            <ul class="rows">
              {covered.slice(0, 5).map(({ id, kind, text }) => (
                <li key={id} class="row">
                  <bdi class="said">{text}</bdi>
                  <span class={`key small ${kind}`}>{KINDS[kind].one}</span>
                </li>
              ))}
            </ul>
            {erased > 5 && <p class="muted small">And {memories(erased - 5)} more.</p>}
          </Fragment>
        )}
      </Loaded>
      {spared.length > 0 && (
        <label class="inline">
          <input
            type="checkbox"
            checked={sources.length > 0}
            onChange={() => setSources(sources.length ? [] : spared)}
          />
          Also erase the {spared.length > 1 ? "messages that state it" : "message that states it"}
        </label>
      )}
      <div class="actions">
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button type="button" class="danger primary" disabled={busy || preview.busy || !preview.value} onClick={erase}>
          Erase for good
        </button>
      </div>
    </Dialog>
  );
}
