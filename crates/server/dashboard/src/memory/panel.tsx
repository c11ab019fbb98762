import { Fragment, h, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call, unlessMissing } from "../api/client.js";
import { useLoad } from "../api/load.js";
import type { Memory } from "../api/types.js";
import { count, kindOf, moment, percent } from "../format.js";
import { Dialog } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import { Notices } from "../parts/notices.js";
import { SpaceName } from "../parts/spaces.js";
import { Empty, Loaded } from "../parts/states.js";
import { adjust, linkToMessage } from "../route.js";
import { useSession } from "../session.js";
import { Actions } from "./actions.js";
import { Curve } from "./curve.js";
import { History } from "./history.js";
import { Meta } from "./row.js";
import { MovedFacts, Sources } from "./sources.js";
import { Words } from "./words.js";

const close = (): void => adjust({ memory: "", in: "" });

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
  const { space, revision } = useSession();
  const shown = useLoad([space, id], (signal) => unlessMissing(call(space, "show", { id }, signal)), revision);
  return (
    <Loaded from={shown}>
      {(memory) =>
        !memory ? (
          <Empty icon="erase" title="This memory is not here">
            <p>
              <SpaceName /> has no such memory. It may have been erased, or moved to another space.
            </p>
          </Empty>
        ) : (
          <Fragment>
            <h2 class="eyebrow">{kindOf(memory)}</h2>
            <p class={memory.text.length > 240 ? "said" : "said large"} dir="auto">
              <Words memory={memory} />
            </p>
            <Meta memory={memory} />
            <Actions memory={memory} />
            {memory.fact && <Sources memory={memory} fact={memory.fact} />}
            {memory.kind === "episode" && <MovedFacts message={memory} />}
            <History memory={memory} />
            <Curve memory={memory} />
            <Details memory={memory} />
          </Fragment>
        )
      }
    </Loaded>
  );
}

function Details({ memory }: { memory: Memory }): VNode {
  const { thread, fact, metadata } = memory;
  const { space } = useSession();
  const rows: Record<string, VNode | string | false | null | undefined> = {
    Space: <SpaceName />,
    Said: moment(memory.time),
    Conversation: thread && !metadata.moved && (
      <a href={linkToMessage(space, thread, memory.id)}>Show in the conversation</a>
    ),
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
