// What stands in for content that is on its way, missing or refused.
import { type ComponentChildren, Fragment, h, type VNode } from "preact";
import type { Failure } from "../api/client.js";
import type { Loading, Pages } from "../api/load.js";
import { capital } from "../format.js";
import { Icon, type IconName } from "./icon.js";

export function Loaded<T>({ from, children }: { from: Loading<T>; children: (value: T) => ComponentChildren }): VNode {
  if (from.failure && from.value === undefined) return <Failed failure={from.failure} retry={from.retry} />;
  if (from.value === undefined) return <div class="skeleton" role="status" aria-busy="true" aria-label="Loading" />;
  return (
    <div class="loaded" aria-busy={from.busy}>
      {from.failure && <Outdated failure={from.failure} retry={from.retry} />}
      {children(from.value)}
    </div>
  );
}

function Outdated({ failure, retry }: { failure: Failure; retry: () => void }): VNode {
  return (
    <p class="warning spread" role="alert">
      <span>This may be out of date: {failure.message}.</span>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </p>
  );
}

export function Empty(props: { icon: IconName; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Failed({ failure, retry }: { failure: Failure; retry: () => void }): VNode {
  return (
    <div class="empty failed" role="alert">
      <Icon name="alert" />
      <h2>
        <Sentence text={failure.message} />
      </h2>
      {failure.hint && (
        <p>
          <Sentence text={`${failure.hint}.`} />
        </p>
      )}
      <button type="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}

/** One of the server's messages, which begin in lower case and put commands in backticks. */
export function Sentence({ text }: { text: string }): VNode {
  const parts = capital(text).split("`");
  return <Fragment>{parts.map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}</Fragment>;
}

export function Warnings({ warnings }: { warnings: string[] }): VNode {
  return (
    <Fragment>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          <Sentence text={warning} />
        </p>
      ))}
    </Fragment>
  );
}

export function More({ of, label = "Show more" }: { of: Pick<Pages<unknown>, "more">; label?: string }): VNode | null {
  if (!of.more) return null;
  return (
    <button type="button" class="more" onClick={of.more}>
      {label}
    </button>
  );
}
