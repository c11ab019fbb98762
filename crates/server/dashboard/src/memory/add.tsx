import { type ComponentChildren, Fragment, h, type VNode } from "preact";
import { useChange } from "../api/change.js";
import type { Replies } from "../api/types.js";
import { Icon } from "../parts/icon.js";
import { type Notice, useMay } from "../session.js";
import { StatementForm, useStatement } from "./statement-form.js";

const KINDS = {
  fact: { label: "What to remember", fields: {} },
  rule: { label: "The rule, as you would tell it to the agent", fields: { tags: ["rule"], pin: true } },
};
const OUTCOMES = {
  stored: "Remembered.",
  duplicate: "That was already known.",
  replaced: "Remembered. It replaces an earlier fact.",
  review: "Remembered. It may conflict with another fact, so the pair is in Review.",
};

const outcome = ({ outcome, warnings }: Replies["remember"]): Notice => ({
  text: OUTCOMES[outcome],
  details: warnings,
});

/** A row of controls that ends in a button, and the form that the button opens. */
export function AddStatement({ kind, children }: { kind: keyof typeof KINDS; children?: ComponentChildren }): VNode {
  const statement = useStatement(kind);
  const { change } = useChange();
  const mayAdd = useMay("write");
  const { label, fields } = KINDS[kind];
  async function add(text: string): Promise<void> {
    if (await change("remember", { text, ...fields }, outcome)) statement.close();
  }
  return (
    <Fragment>
      {(mayAdd || children) && (
        <div class="filters">
          {children}
          {mayAdd && (
            <button type="button" onClick={statement.open}>
              <Icon name="plus" />
              Add a {kind}
            </button>
          )}
        </div>
      )}
      {statement.isOpen && <StatementForm of={statement} label={label} save={add} />}
    </Fragment>
  );
}
