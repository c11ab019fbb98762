import { type ComponentChildren, h, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { submitting } from "../parts/controls.js";
import { useSession } from "../session.js";

/** What was typed, and neither saved nor cancelled. It outlives its form, which a refused token takes away. */
const drafts = new Map<string, string>();

interface Statement {
  key: string;
  isOpen: boolean;
  open: () => void;
  close: () => void;
}

/** The state of the form that has this name in this space. It starts open if it has a draft. */
export function useStatement(name: string): Statement {
  const key = `${name} ${useSession().space}`;
  const [isOpen, setOpen] = useState(drafts.has(key));
  function close(): void {
    drafts.delete(key);
    setOpen(false);
  }
  return { key, isOpen, open: () => setOpen(true), close };
}

interface Props {
  of: Statement;
  label: string;
  text?: string;
  save: (text: string) => unknown;
  children?: ComponentChildren;
}

/** For writing a fact. */
export function StatementForm({ of: { key, close }, label, text = "", save, children }: Props): VNode {
  const [draft, setDraft] = useState(drafts.get(key) ?? text);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    field.current?.focus();
    return () => opener?.focus();
  }, []);
  function edit(typed: string): void {
    drafts.set(key, typed);
    setDraft(typed);
  }
  return (
    <form class="statement" onSubmit={submitting(() => save(draft.trim()))}>
      <label class="field">
        {label}
        <textarea ref={field} rows={2} dir="auto" value={draft} onInput={(event) => edit(event.currentTarget.value)} />
      </label>
      {children}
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
