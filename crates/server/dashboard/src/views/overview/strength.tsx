import { h, type VNode } from "preact";
import type { Bands, Stats } from "../../api/types.js";
import { ALL_KINDS, capital, KINDS, number } from "../../format.js";
import { linkTo } from "../../route.js";

const BANDS = [
  ["strong", "80% or more"],
  ["medium", "30 to 80%"],
  ["weak", "10 to 30%"],
  ["fading", "under 10%"],
] as const;

export function Strength({ stats: { strength } }: { stats: Stats }): VNode {
  return (
    <section class="card">
      <header>
        <h2>Strength</h2>
        <p>Faded memories can still be found</p>
      </header>
      <div class="padded stack">
        <table class="figures">
          <tbody>
            {BANDS.map(([band, range]) => (
              <tr key={band}>
                <th scope="row">
                  <span class={`key ${band}`}>{capital(band)}</span>
                </th>
                <td class="muted small">{range}</td>
                <td>{number(strength.all[band])}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <hr />
        <table class="figures" aria-label="Strength by kind">
          <tbody>
            {ALL_KINDS.map((kind) => (
              <BandRow key={kind} name={KINDS[kind].many} bands={strength.kinds[kind]} />
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

const MOST_AGENTS = 12;

export function Agents({ stats }: { stats: Stats }): VNode {
  const agents = Object.entries(stats.strength.agents).sort(([, one], [, other]) => other.count - one.count);
  const name = (agent: string): VNode | string =>
    agent ? <a href={linkTo("timeline", { agent })}>{agent}</a> : "No agent";
  return (
    <section class="card">
      <header>
        <h2>Agents</h2>
        {agents.length > MOST_AGENTS && <p>{`The busiest ${MOST_AGENTS} of ${number(agents.length)}`}</p>}
      </header>
      <div class="padded">
        <table class="figures" aria-label="Memories by agent">
          <tbody>
            {agents.slice(0, MOST_AGENTS).map(([agent, bands]) => (
              <BandRow key={agent} name={name(agent)} bands={bands} />
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function BandRow({ name, bands }: { name: VNode | string; bands?: Bands }): VNode | null {
  if (!bands) return null;
  const held = BANDS.map(([band]) => band).filter((band) => bands[band] > 0);
  const label = held.map((band) => `${number(bands[band])} ${band}`).join(", ");
  return (
    <tr>
      <th scope="row">{name}</th>
      <td class="wide">
        <span class="bands" role="img" aria-label={label} title={label}>
          {held.map((band) => (
            <span key={band} class={band} style={{ flexGrow: String(bands[band]) }} />
          ))}
        </span>
      </td>
      <td>{number(bands.count)}</td>
    </tr>
  );
}
