import { Fragment, h, type VNode } from "preact";
import { useState } from "preact/hooks";
import { useGet } from "../../api/load.js";
import type { Readings } from "../../api/types.js";
import { memories } from "../../format.js";
import { MemoryRow } from "../../memory/row.js";
import { SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded, More } from "../../parts/states.js";
import { useIsAdminOfAll, useSession } from "../../session.js";

const PAGE = 100;

export function Shared(): VNode {
  return useIsAdminOfAll() ? <FromHere /> : <NoTeam />;
}

function FromHere(): VNode {
  return (
    <Loaded from={useGet("shared")}>
      {(sharing) => (sharing.terms.length ? <Copies {...sharing} /> : <NoTeam />)}
    </Loaded>
  );
}

function NoTeam(): VNode {
  return useSession().token ? (
    <Empty icon="shared" title="Sharing is set on each person’s machine">
      <p>
        Everyone with a token for <SpaceName /> can read all of it. Run <code>heirloom ui</code> on your own machine to
        see which memories came from there.
      </p>
    </Empty>
  ) : (
    <Empty icon="shared" title="No team is connected">
      <p>
        Once <code>team_server</code> is in your settings, <code>heirloom ui</code> lists here what your team can see of{" "}
        <SpaceName />.
      </p>
    </Empty>
  );
}

function Copies({ terms, offered, copies }: Readings["shared"]): VNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <Fragment>
      {copies.length > 0 ? (
        <section class="card">
          <header>
            <h2>Your team can see {memories(copies.length)} from here</h2>
            <p>Forget or erase one to take it back.</p>
          </header>
          <ul class="rows">
            {copies.slice(0, shown).map(({ original, copy }) => (
              <MemoryRow key={copy.id} memory={{ ...copy, id: original }} aside={false} />
            ))}
          </ul>
          <More of={{ more: copies.length > shown ? () => setShown(shown + PAGE) : undefined }} />
        </section>
      ) : (
        <Empty icon="shared" title={offered ? "Your team can see nothing from here" : "This space is not shared"}>
          <p>
            {offered ? "After each turn, what may be shared of " : "Your settings keep "}
            <SpaceName />
            {offered ? " is sent, if your token covers it." : " on this machine."}
          </p>
        </Empty>
      )}
      <section class="card">
        <header>
          <h2>What this machine shares</h2>
        </header>
        <div class="padded terms">
          {terms.map((line) => (
            <p key={line} class={line.startsWith(" ") ? "indented" : undefined}>
              {line}
            </p>
          ))}
        </div>
      </section>
    </Fragment>
  );
}
