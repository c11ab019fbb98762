import { h, type VNode } from "preact";
import { call, unlessMissing } from "../api/client.js";
import { useCall, useLoad } from "../api/load.js";
import type { Fact, InSpace, Memory } from "../api/types.js";
import { Loaded } from "../parts/states.js";
import { linkToMessage } from "../route.js";
import { useSession } from "../session.js";
import { MemoryLink, MemoryRow, SpaceBadge } from "./row.js";

const MOST_SOURCES = 20;
const ORIGINS: Record<string, string> = {
  told: "It was told outright.",
  extracted: "It was found in a message.",
  proposed: "The LLM found it in a message.",
  promoted: "It is a whole message that seemed worth keeping.",
  accepted: "The assistant proposed it, and the user accepted.",
};

/** A fact that left its message behind counts as told in its new space. */
function origin(memory: Memory, fact: Fact, sources: InSpace[]): string | undefined {
  if (!memory.metadata.moved) return ORIGINS[fact.origin];
  return sources.length
    ? "It was found in a message, and moved to this space."
    : "It was found in a message in another space. That message is gone, or your token does not reach it.";
}

/** The messages that state a fact, in whichever space they are. */
export function Sources({ memory, fact }: { memory: Memory; fact: Fact }): VNode {
  const { space, revision } = useSession();
  async function load(signal: AbortSignal): Promise<InSpace[]> {
    const { forms } = await call(space, "forms", { id: memory.id }, signal);
    const elsewhere = forms.filter((form) => form.space && form.reason === "source");
    const places = [...fact.sources.map((id) => ({ id, space })), ...elsewhere].slice(0, MOST_SOURCES);
    const found = places.map(async ({ id, space: name = space }) => {
      const message = await unlessMissing(call(name, "show", { id }, signal));
      return message ? [{ space: name, memory: message }] : [];
    });
    return (await Promise.all(found)).flat();
  }
  return (
    <section>
      <h3>Sources</h3>
      <Loaded from={useLoad([space, memory.id], load, revision)}>
        {(sources) => [
          <p key="origin" class="muted small">
            {origin(memory, fact, sources)}
          </p>,
          sources.length > 0 && (
            <ul key="sources" class="rows">
              {sources.map(({ space, memory }) => (
                <MemoryRow key={`${space} ${memory.id}`} memory={memory} space={space} aside={false}>
                  {memory.thread && (
                    <a class="small" href={linkToMessage(space, memory.thread, memory.id)}>
                      Show in the conversation
                    </a>
                  )}
                </MemoryRow>
              ))}
            </ul>
          ),
        ]}
      </Loaded>
    </section>
  );
}

/** The facts of a message that went to another space. Those that stayed are in its history. */
export function MovedFacts({ message }: { message: Memory }): VNode | null {
  const forms = useCall("forms", { id: message.id }).value?.forms ?? [];
  const moved = forms.filter((form) => form.space && form.kind === "fact");
  if (!moved.length) return null;
  return (
    <section>
      <h3>Learned from it</h3>
      <ul class="rows">
        {moved.map((fact) => (
          <li key={fact.id} class="row">
            <MemoryLink memory={fact} space={fact.space} />
            <SpaceBadge space={fact.space} />
          </li>
        ))}
      </ul>
    </section>
  );
}
