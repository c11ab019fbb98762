import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { useChange } from "../api/change.js";
import { call } from "../api/client.js";
import { type Loading, useLoad } from "../api/load.js";
import type { Covered, Reach, Selection } from "../api/types.js";
import { count, memories } from "../format.js";
import { Dialog, once } from "../parts/controls.js";
import { Notices } from "../parts/notices.js";
import { Loaded, Warnings } from "../parts/states.js";
import { useSession } from "../session.js";
import { Form, FormList } from "./forms.js";
import { alsoIn, shownWarnings, useHiding } from "./hiding.js";

export type Removing = "forget" | "erase";

const WORDING = {
  forget: {
    title: "Forget this?",
    button: "Forget",
    effect: (total: number): string => `This hides ${memories(total)} from every agent, until you restore them.`,
  },
  erase: {
    title: "Erase for good?",
    button: "Erase for good",
    effect: (total: number): string => `This destroys the words below in ${memories(total)}. It cannot be undone.`,
  },
};

interface Props {
  action: Removing;
  selection: Selection;
  close: () => void;
  done?: () => void;
}

type DryRun = Reach & { total: number };

function useDryRun(action: Removing, selection: Selection): Loading<DryRun> {
  const { space } = useSession();
  return useLoad([space, action, selection], async (signal) => {
    const reply = await call(space, action, { ...selection, dry_run: true }, signal);
    return { ...reply, total: "erased" in reply ? reply.erased : reply.ids.length };
  });
}

/** Shows every form that forgetting or erasing would take, before it does. */
export function Removal({ action, selection: asked, close, done }: Props): VNode {
  const [related, setRelated] = useState<Covered[]>([]);
  const selection = { ...asked, related: related.map(({ id }) => id) };
  const dryRun = useDryRun(action, selection);
  const hiding = useHiding();
  const erasing = useChange();
  const { title, button, effect } = WORDING[action];

  async function remove(): Promise<void> {
    const hasWorked = action === "forget" ? await hiding.apply("forget", selection) : await erase();
    if (!hasWorked) return;
    close();
    done?.();
  }
  const erase = (): Promise<unknown> =>
    erasing.change("erase", selection, ({ erased, spaces, warnings }) => ({
      text: erased ? `Erased ${memories(erased)}.` : "There was nothing left to erase.",
      details: [...alsoIn(spaces), ...shownWarnings(warnings)],
    }));
  const isReady = !hiding.busy && !erasing.busy && !dryRun.busy && Boolean(dryRun.value?.total);
  return (
    <Dialog class="confirm" label={title} close={close}>
      <h2>{title}</h2>
      <Loaded from={dryRun}>
        {({ total, covered, related: offered, still_replaced, warnings }) => (
          <Fragment>
            <p class="muted">{total ? effect(total) : `Nothing ${asked.about ? "has these words" : "is left"}.`}</p>
            {total > 0 && <FormList forms={covered} label="What would go" />}
            {total > covered.length && <p class="muted small">And {memories(total - covered.length)} more.</p>}
            {still_replaced.length > 0 && (
              <p class="muted small">
                What it replaced stays replaced ({count(still_replaced.length, "fact")}). To bring one back, open it in
                Facts and choose “It still holds”.
              </p>
            )}
            <Warnings warnings={shownWarnings(warnings)} />
            <Related offered={offered} chosen={related} choose={setRelated} />
          </Fragment>
        )}
      </Loaded>
      <div class="actions">
        <button type="button" onClick={once(close)}>
          Cancel
        </button>
        <button
          type="button"
          class={action === "erase" ? "danger primary" : "primary"}
          disabled={!isReady}
          onClick={once(remove)}
        >
          {button}
        </button>
      </div>
      <Notices onlyFailures />
    </Dialog>
  );
}

function Related(props: { offered: Covered[]; chosen: Covered[]; choose: (chosen: Covered[]) => void }): VNode | null {
  const { offered, chosen, choose } = props;
  // The server no longer offers what is chosen.
  const all = [...new Map([...offered, ...chosen].map((form) => [form.id, form])).values()];
  if (!all.length) return null;
  all.sort((one, other) => Date.parse(one.time) - Date.parse(other.time) || one.id.localeCompare(other.id));
  const isChosen = (form: Covered): boolean => chosen.some(({ id }) => id === form.id);
  const toggle = (form: Covered): void =>
    choose(isChosen(form) ? chosen.filter(({ id }) => id !== form.id) : [...chosen, form]);
  return (
    <Fragment>
      <p class="muted small">These may be about the same. They stay unless you tick them.</p>
      <ul class="rows forms" aria-label="Related">
        {all.map((form) => (
          <li key={form.id} class="row">
            <label class="choice">
              <input type="checkbox" checked={isChosen(form)} onChange={() => toggle(form)} />
              <Form form={form} />
            </label>
          </li>
        ))}
      </ul>
    </Fragment>
  );
}
