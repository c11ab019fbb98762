import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { useChange } from "../api/change.js";
import { call } from "../api/client.js";
import type { Memory } from "../api/types.js";
import { once } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { adjust } from "../route.js";
import { type Notice, useMay, useMayErase, useSession } from "../session.js";
import { OtherForms } from "./forms.js";
import { useHiding } from "./hiding.js";
import { Removal, type Removing } from "./removal.js";
import { StatementForm, useStatement } from "./statement-form.js";

export function Actions({ memory }: { memory: Memory }): VNode {
  const { id, fact, pinned } = memory;
  const { space } = useSession();
  const [removing, setRemoving] = useState<Removing | undefined>(undefined);
  const correction = useStatement(id);
  const hiding = useHiding();
  const { change } = useChange();
  const mayErase = useMayErase();
  if (!useMay("write")) return <p class="muted small">Your token can read this space, but not change it.</p>;

  const isHidden = Boolean(memory.forgotten_at || (memory.expires_at && Date.parse(memory.expires_at) <= Date.now()));
  const isReplaced = Boolean(fact?.replaced_by || fact?.ended_at);
  const objection = fact?.merged_into ? "It is no repeat" : isReplaced && "It still holds";

  async function correct(text: string): Promise<void> {
    const reply = await change("correct", { id, text }, ({ warnings }) => ({
      text: "Corrected. The old fact is in its history.",
      details: warnings,
    }));
    if (!reply) return;
    correction.close();
    adjust({ memory: reply.id });
  }
  async function revived(): Promise<Notice> {
    const now = await call(space, "show", { id }).catch(() => undefined);
    if (!now) return { text: "Your decision is stored." };
    return { text: now.status === "current" ? "It holds again." : `Your decision is stored, but it is ${now.status}.` };
  }
  const revive = (): unknown => change("settle", { id, decision: "both" }, revived);
  const pin = (isPinned: boolean, isUndo = false): unknown =>
    change(isPinned ? "pin" : "unpin", { ids: [id] }, ({ warnings }) => ({
      text: isPinned ? "Pinned. It will not fade." : "Unpinned.",
      details: warnings,
      undo: isUndo ? undefined : () => pin(!isPinned, true),
    }));
  return (
    <Fragment>
      <div class="actions">
        {fact && !isHidden && (
          <button type="button" onClick={once(objection ? revive : correction.open)}>
            <Icon name={objection ? "review" : "edit"} />
            {objection || "Correct"}
          </button>
        )}
        <button type="button" onClick={once(() => pin(!pinned))}>
          <Icon name="pin" />
          {pinned ? "Unpin" : "Pin"}
        </button>
        {!isHidden && (
          <button type="button" onClick={once(() => setRemoving("forget"))}>
            <Icon name="forgotten" />
            Forget
          </button>
        )}
        {(isHidden || memory.hidden) && (
          <button type="button" onClick={once(() => hiding.apply("restore", { ids: [id] }))}>
            <Icon name="refresh" />
            Restore
          </button>
        )}
        {mayErase && (
          <button type="button" class="danger" onClick={once(() => setRemoving("erase"))}>
            <Icon name="erase" />
            Erase
          </button>
        )}
      </div>
      {correction.isOpen && (
        <StatementForm of={correction} label="What holds instead" text={memory.text} save={correct}>
          <OtherForms id={id} intro="These say the same, and agents will no longer be given them as true." />
        </StatementForm>
      )}
      {removing && (
        <Removal
          action={removing}
          selection={{ ids: [id] }}
          close={() => setRemoving(undefined)}
          done={removing === "erase" ? () => adjust({ memory: "", in: "" }) : undefined}
        />
      )}
    </Fragment>
  );
}
