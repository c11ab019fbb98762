import { type ComponentChildren, h, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { adjust, go } from "../route.js";
import { useSession } from "../session.js";

/** A checkbox for one parameter of the address. */
export function Toggle({ label, param, value }: { label: string; param: string; value?: string }): VNode {
  const [isOn, setOn] = useDraft(Boolean(value));
  function toggle(): void {
    setOn(!isOn);
    adjust({ [param]: isOn ? "" : "1" });
  }
  return (
    <label class="inline">
      <input type="checkbox" checked={isOn} onChange={toggle} />
      {label}
    </label>
  );
}

/** A menu for one parameter of the address. `options` are pairs of a value and its label. */
export function Choice(props: { label: string; param: string; value?: string; options: string[][] }): VNode {
  return (
    <label class="inline">
      {props.label}
      <select value={props.value ?? ""} onChange={(event) => adjust({ [props.param]: event.currentTarget.value })}>
        {props.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

/** What a control holds while it is edited. It follows `saved` whenever that changes. */
export function useDraft<T>(saved: T): [T, (draft: T) => void] {
  const [draft, setDraft] = useState(saved);
  useLayoutEffect(() => setDraft(saved), [saved]);
  return [draft, setDraft];
}

/** A handler for a form, which the policy does not let the browser send. */
export function submitting(action: () => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action();
  };
}

/** A handler that ignores the second click of a double click, which lands on whatever has taken the first one's place. */
export function once(action: () => unknown): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) action();
  };
}

/** Puts a question into one parameter of the address. If it is there already, the view reads again. */
export function useAsk(param: string, asked = ""): (question: string) => void {
  const { refresh } = useSession();
  return (question) => (question === asked ? refresh() : go({ [param]: question }));
}

/** A modal dialog. The browser keeps the focus inside it, closes it on Escape, and then gives the focus back. */
export function Dialog(props: { class: string; label: string; close: () => void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    // A double click on the button that opens a question must not dismiss it.
    if (props.class !== "confirm") element?.setAttribute("closedby", "any");
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={props.class} aria-label={props.label} onCancel={submitting(props.close)}>
      {props.children}
    </dialog>
  );
}

/** A bar that is `share` full. The number beside it is what a screen reader gets. */
export function Meter({ share }: { share: number }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${100 * share}%` }} />
    </span>
  );
}
