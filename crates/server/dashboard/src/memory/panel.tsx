import { Fragment, h, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useCall } from "../api/load.js";
import type { Memory } from "../api/types.js";
import { count, KINDS, moment, percent } from "../format.js";
import { Dialog } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { Notices } from "../parts/notices.js";
import { Loaded } from "../parts/states.js";
import { adjust, linkTo } from "../route.js";
import { Actions } from "./actions.js";
import { Curve } from "./curve.js";
import { History, Sources } from "./history.js";
import { Meta } from "./row.js";

const close = (): void => adjust({ memory: "" });

/** One memory in full, over whichever view is open. */
export function MemoryPanel({ id }: { id: string }): VNode {
  const closer = useRef<HTMLButtonElement>(null);
  // A link to another memory goes away with the one that it was in.
  useLayoutEffect(() => closer.current?.focus(), [id]);
  return (
    <Dialog class="panel" label="Memory" close={close}>
      <button ref={closer} type="button" class="quiet close" aria-label="Close" onClick={close}>
        <Icon name="close" />
      </button>
      <Whole key={id} id={id} />
      <Notices />
    </Dialog>
  );
}

function Whole({ id }: { id: string }): VNode {
  return (
    <Loaded from={useCall("show", { id })}>
      {(memory) => (
        <Fragment>
          <h2 class="eyebrow">{KINDS[memory.kind].one}</h2>
          <p class={memory.text.length > 240 ? "said" : "said large"} dir="auto">
            {memory.text}
          </p>
          <Meta memory={memory} />
          <Actions memory={memory} />
          {memory.fact && <Sources fact={memory.fact} />}
          <History memory={memory} />
          <Curve memory={memory} />
          <Details memory={memory} />
        </Fragment>
      )}
    </Loaded>
  );
}

function Details({ memory }: { memory: Memory }): VNode {
  const { thread, fact, metadata } = memory;
  const rows: Record<string, VNode | string | false | null | undefined> = {
    Said: moment(memory.time),
    Conversation: thread && <a href={linkTo("timeline", { thread })}>{thread}</a>,
    Confidence: fact && percent(fact.confidence),
    Expires: memory.expires_at && moment(memory.expires_at),
    "Asked for": count(memory.recalls, "time"),
    "Given unasked": count(memory.injections, "time"),
    "Written by": memory.author,
    Tags: memory.tags.join(", "),
    Metadata: Object.keys(metadata).length > 0 && <code>{JSON.stringify(metadata)}</code>,
    Id: <code>{memory.id}</code>,
  };
  return (
    <section>
      <h3>Details</h3>
      <dl class="details">
        {Object.entries(rows)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}
