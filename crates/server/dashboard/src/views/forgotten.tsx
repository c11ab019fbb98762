import { h, type VNode } from "preact";
import { usePages } from "../api/load.js";
import { useReversible } from "../memory/actions.js";
import { MemoryRow } from "../memory/row.js";
import { Empty, Loaded, More } from "../parts/states.js";
import { useMay } from "../session.js";

export function Forgotten(): VNode {
  const memories = usePages("list", { forgotten: true }, (page) => page.memories);
  const [apply, mayRestore] = [useReversible(), useMay("write")];
  const restore = (id: string): VNode => (
    <button type="button" onClick={() => apply("restore", id)}>
      Restore
    </button>
  );
  return (
    <Loaded from={memories}>
      {(list) =>
        list.length ? (
          <div class="card">
            <ul class="rows">
              {list.map((memory) => (
                <MemoryRow key={memory.id} memory={memory} aside={mayRestore && restore(memory.id)} />
              ))}
            </ul>
            <More of={memories} />
          </div>
        ) : (
          <Empty icon="forgotten" title="Nothing is forgotten">
            <p>
              What you forget, or what <code>heirloom prune</code> clears away, waits here until you restore it.
            </p>
          </Empty>
        )
      }
    </Loaded>
  );
}
