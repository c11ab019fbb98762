import { h, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { submitting } from "../parts/controls.js";

interface Props {
  label: string;
  text?: string;
  save: (text: string) => unknown;
  close: () => void;
}

/** For writing a fact. What was typed stays if saving fails. */
export function StatementForm({ label, text = "", save, close }: Props): VNode {
  const [draft, setDraft] = useState(text);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    field.current?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <form class="statement" onSubmit={submitting(() => save(draft.trim()))}>
      <label class="field">
        {label}
        <textarea
          ref={field}
          rows={2}
          dir="auto"
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
      </label>
      <div class="actions">
        <button type="submit" class="primary" disabled={["", text].includes(draft.trim())}>
          Save
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}
