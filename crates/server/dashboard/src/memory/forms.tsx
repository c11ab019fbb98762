// The forms of a statement: its fact, its sentence in a message, the assistant's echo and a digest's quotation.
import { Fragment, h, type VNode } from "preact";
import { useCall } from "../api/load.js";
import type { Covered } from "../api/types.js";
import { capital, day, KINDS } from "../format.js";
import { Loaded } from "../parts/states.js";

function label({ kind, role, reason }: Covered): string {
  if (kind === "fact") return reason === "repeat" ? "Repeated fact" : "Fact";
  if (kind === "note") return reason === "derived" || reason === "echo" ? "Digest" : "Note";
  if (kind === "episode" && role === "assistant") return "Assistant’s reply";
  return KINDS[kind].one;
}

export function Form({ form }: { form: Covered }): VNode {
  return (
    <div>
      <bdi class="said">{form.text}</bdi>
      <p class="meta">
        <span class={`key ${form.kind}`}>{label(form)}</span>
        <span>{day(form.time)}</span>
        {form.partial && <span>only these words</span>}
        {form.space && <bdi class="badge">in {form.space}</bdi>}
        {form.status !== "current" && <span class={`badge ${form.status}`}>{capital(form.status)}</span>}
      </p>
    </div>
  );
}

export function FormList({ forms, label }: { forms: Covered[]; label: string }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and has no link for the keyboard to reach.
    <ul class="rows forms" tabIndex={0} aria-label={label}>
      {forms.map((form) => (
        <li key={`${form.space} ${form.id}`} class="row">
          <Form form={form} />
        </li>
      ))}
    </ul>
  );
}

/** All forms of a memory but itself, under a line that says what would become of them. */
export function OtherForms({ id, intro }: { id: string; intro: string }): VNode {
  return (
    <Loaded from={useCall("forms", { id })}>
      {({ forms }) => {
        const others = forms.filter((form) => form.space || form.id !== id);
        return (
          others.length > 0 && (
            <Fragment>
              <p class="muted small">{intro}</p>
              <FormList forms={others} label="Other forms" />
            </Fragment>
          )
        );
      }}
    </Loaded>
  );
}
