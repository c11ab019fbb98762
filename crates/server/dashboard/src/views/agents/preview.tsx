import { Fragment, h, type VNode } from "preact";
import { useCall } from "../../api/load.js";
import type { GivenHit, PreviewBlock } from "../../api/types.js";
import { count, HOSTS, memories } from "../../format.js";
import { MemoryRow } from "../../memory/row.js";
import { Choice, submitting, useAsk, useDraft } from "../../parts/controls.js";
import { isProject, SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded, Warnings } from "../../parts/states.js";
import { linkTo, type Route } from "../../route.js";
import { useSession } from "../../session.js";

const CHARACTERS_PER_TOKEN = 4;
const BUDGETS = [
  ["", "As the hooks"],
  ["200", "200 tokens"],
  ["400", "400 tokens"],
  ["800", "800 tokens"],
  ["2000", "2,000 tokens"],
];
const HOST_OPTIONS = Object.entries(HOSTS).map(([name, title], at) => [at ? name : "", title]);

export function Preview({ params: { prompt, budget, host, speaker } }: Pick<Route, "params">): VNode {
  const { space } = useSession();
  const [draft, setDraft] = useDraft(prompt ?? "");
  const ask = useAsk("prompt", prompt);
  const preview = useCall("preview", { prompt, host, budget: Number(budget) || undefined });
  return (
    <Fragment>
      <form class="card padded statement" onSubmit={submitting(() => ask(draft.trim()))}>
        <label class="field">
          Prompt
          <textarea
            rows={2}
            dir="auto"
            placeholder="The first thing that you might say to your agent"
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
        </label>
        <div class="filters">
          {isProject(space) && <Choice label="Agent" param="host" value={host} options={HOST_OPTIONS} />}
          <Choice label="Budget" param="budget" value={budget} options={BUDGETS} />
          <button type="submit" class="primary last">
            Preview
          </button>
        </div>
      </form>
      <Loaded from={preview}>
        {({ spaces, start, prompt: block, warnings }) => (
          <Fragment>
            <Warnings warnings={warnings} />
            <ReadFrom spaces={spaces} />
            {block && <WithPrompt block={block} prompt={prompt} hasStart={start.hits.length > 0} />}
            {start.hits.length > 0 ? (
              <Block title="Given when a conversation starts" {...start} />
            ) : (
              !block && (
                <Empty icon="preview" title="A conversation starts with no memories">
                  <p>
                    There are no rules, lasting facts or earlier work to give in <SpaceName />. Type a prompt to see
                    what it would bring.
                  </p>
                </Empty>
              )
            )}
          </Fragment>
        )}
      </Loaded>
      <Profiles speaker={speaker} />
    </Fragment>
  );
}

function ReadFrom({ spaces }: { spaces: string[] }): VNode {
  const { space, personal } = useSession();
  return (
    <p class="muted small">
      Read from {spaces.map((name, at) => [at > 0 && " and ", <SpaceName key={name} name={name} />])}.
      {space === personal && " Choose a project’s space to see the two together, as a coding agent does."}
    </p>
  );
}

function WithPrompt(props: { block: PreviewBlock; prompt?: string; hasStart: boolean }): VNode {
  const { block, prompt, hasStart } = props;
  if (block.text) return <Block title="Given with this prompt" {...block} />;
  return (
    <div class="card">
      <Empty icon="preview" title={hasStart ? "This prompt adds nothing" : "The agent would be given nothing"}>
        <p>
          {block.reason} {hasStart && "It already has what is below. "}
          <a href={linkTo("search", { q: prompt })}>See what came nearest.</a>
        </p>
      </Empty>
    </div>
  );
}

/** A hook gives one person's profile. In a space of several people, programs can ask for any. */
function Profiles({ speaker }: { speaker?: string }): VNode | null {
  const { space } = useSession();
  const usual = useCall("profile").value;
  const chosen = useCall("profile", { speaker }).value;
  const names = usual?.others.filter(Boolean).sort() ?? [];
  if (!names.length) return null;
  const options = [["", "Choose someone"], ...names.map((name) => [name, name])];
  return (
    <Fragment>
      <Choice label="The profile of another speaker" param="speaker" value={speaker} options={options} />
      {speaker && chosen?.speaker === speaker && (
        <Block title="Their profile" text={chosen.text} hits={chosen.facts.map((hit) => ({ hit, space }))} />
      )}
    </Fragment>
  );
}

function Block({ title, text, hits }: { title: string; text: string; hits: GivenHit[] }): VNode {
  return (
    <div class="columns">
      <section class="card">
        <header>
          <h2>{title}</h2>
          <p role="status">About {count(Math.ceil([...text].length / CHARACTERS_PER_TOKEN), "token")}</p>
        </header>
        <pre class="block">{text}</pre>
      </section>
      <section class="card">
        <header>
          <h2>From {memories(hits.length)}</h2>
        </header>
        <ul class="rows">
          {hits.map(({ hit, space, on_server }) => (
            <MemoryRow key={`${space} ${hit.id}`} memory={hit} space={space} isTeams={on_server} aside={false}>
              {hit.reason && <p class="muted small">{hit.reason}</p>}
            </MemoryRow>
          ))}
        </ul>
      </section>
    </div>
  );
}
