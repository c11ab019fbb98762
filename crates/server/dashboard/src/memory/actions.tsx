import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { useChange } from "../api/change.js";
import type { Memory } from "../api/types.js";
import { Icon } from "../parts/icon.js";
import { adjust } from "../route.js";
import { useMay } from "../session.js";
import { Erase } from "./erase.js";
import { StatementForm } from "./statement-form.js";

const REVERSIBLE = {
  pin: { done: "Pinned. It will not fade.", opposite: "unpin" },
  unpin: { done: "Unpinned.", opposite: "pin" },
  forget: { done: "Forgotten. No agent will be given it.", opposite: "restore" },
  restore: { done: "Restored.", opposite: "forget" },
} as const;

type Reversible = keyof typeof REVERSIBLE;

/** Pins, forgets or restores a memory, and offers to undo that. */
export function useReversible(): (action: Reversible, id: string) => void {
  const { change } = useChange();
  const apply = (action: Reversible, id: string, isUndo = false): unknown =>
    change(action, { ids: [id] }, ({ warnings }) => ({
      text: REVERSIBLE[action].done,
      details: warnings,
      undo: isUndo ? undefined : () => apply(REVERSIBLE[action].opposite, id, true),
    }));
  return apply;
}

export function Actions({ memory }: { memory: Memory }): VNode {
  const [open, setOpen] = useState<"correct" | "erase" | undefined>(undefined);
  const [apply, { change }, mayErase] = [useReversible(), useChange(), useMay("admin")];
  if (!useMay("write")) return <p class="muted small">Your token can read this space, but not change it.</p>;

  const { id, fact, pinned } = memory;
  const isHidden = Boolean(memory.forgotten_at || (memory.expires_at && Date.parse(memory.expires_at) <= Date.now()));
  const objection = fact?.merged_into ? "It is no repeat" : fact?.replaced_by && "It still holds";
  const close = (): void => setOpen(undefined);
  async function correct(text: string): Promise<void> {
    const reply = await change("supersede", { id, text }, () => ({
      text: "Corrected. The old fact is in its history.",
    }));
    if (reply) adjust({ memory: reply.id });
  }
  const revive = (): unknown => change("settle", { id, decision: "both" }, () => ({ text: "It holds again." }));
  return (
    <Fragment>
      <div class="actions">
        {fact && !isHidden && (
          <button type="button" onClick={objection ? revive : () => setOpen("correct")}>
            <Icon name={objection ? "review" : "edit"} />
            {objection || "Correct"}
          </button>
        )}
        <button type="button" onClick={() => apply(pinned ? "unpin" : "pin", id)}>
          <Icon name="pin" />
          {pinned ? "Unpin" : "Pin"}
        </button>
        <button type="button" onClick={() => apply(isHidden ? "restore" : "forget", id)}>
          <Icon name={isHidden ? "refresh" : "forgotten"} />
          {isHidden ? "Restore" : "Forget"}
        </button>
        {mayErase && (
          <button type="button" class="danger" onClick={() => setOpen("erase")}>
            <Icon name="erase" />
            Erase
          </button>
        )}
      </div>
      {open === "correct" && (
        <StatementForm label="What holds instead" text={memory.text} save={correct} close={close} />
      )}
      {open === "erase" && <Erase id={id} close={close} />}
    </Fragment>
  );
}
