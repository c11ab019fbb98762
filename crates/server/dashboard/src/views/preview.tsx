import { Fragment, h, type VNode } from "preact";
import { useCall } from "../api/load.js";
import type { Said } from "../api/types.js";
import { count } from "../format.js";
import { MemoryList } from "../memory/row.js";
import { Choice, submitting, useDraft } from "../parts/controls.js";
import { Empty, Loaded, Warnings } from "../parts/states.js";
import { go, linkTo, type Route } from "../route.js";

const CHARACTERS_PER_TOKEN = 4;
const BUDGETS = [
  ["200", "200 tokens"],
  ["400", "400 tokens"],
  ["", "800 tokens"],
  ["2000", "2,000 tokens"],
];

export function Preview({ params }: Pick<Route, "params">): VNode {
  const [prompt, setPrompt] = useDraft(params.prompt ?? "");
  return (
    <Fragment>
      <form class="card padded statement" onSubmit={submitting(() => go({ prompt: prompt.trim() }))}>
        <label class="field">
          Prompt
          <textarea
            rows={2}
            placeholder="Something that you might say to your agent"
            value={prompt}
            onInput={(event) => setPrompt(event.currentTarget.value)}
          />
        </label>
        <div class="spread">
          <Choice label="Budget" param="budget" value={params.budget} options={BUDGETS} />
          <button type="submit" class="primary">
            Preview
          </button>
        </div>
      </form>
      {params.prompt ? (
        <ForPrompt prompt={params.prompt} budget={params.budget} />
      ) : (
        <AtStart speaker={params.speaker} />
      )}
    </Fragment>
  );
}

function ForPrompt({ prompt, budget }: { prompt: string; budget?: string }): VNode {
  return (
    <Loaded from={useCall("context", { prompt, budget: Number(budget) || undefined, peek: true })}>
      {({ text, hits, warnings }) => (
        <Fragment>
          <Warnings warnings={warnings} />
          {text ? (
            <Block title="Given before this prompt" text={text} memories={hits} />
          ) : (
            <Empty icon="preview" title="The agent would be given nothing">
              <p>
                No memory bears on this prompt closely enough.{" "}
                <a href={linkTo("search", { q: prompt })}>See what came nearest.</a>
              </p>
            </Empty>
          )}
        </Fragment>
      )}
    </Loaded>
  );
}

function AtStart({ speaker }: { speaker?: string }): VNode {
  return (
    <Loaded from={useCall("profile", { speaker })}>
      {({ text, facts, speaker: shown, others }) => (
        <Fragment>
          {others.length > 0 && (
            <Choice
              label="Profile of"
              param="speaker"
              value={shown ?? ""}
              options={[shown ?? "", ...others].sort().map((name) => [name, name || "The unnamed speaker"])}
            />
          )}
          {text ? (
            <Block title="Given when a conversation starts" text={text} memories={facts} />
          ) : (
            <Empty icon="preview" title="No profile to give">
              <p>A conversation starts with a person’s strongest facts. Type a prompt to see what it would add.</p>
            </Empty>
          )}
        </Fragment>
      )}
    </Loaded>
  );
}

function Block({ title, text, memories }: { title: string; text: string; memories: Said[] }): VNode {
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
          <h2>From {count(memories.length, "memory", "memories")}</h2>
        </header>
        <MemoryList memories={memories} isBare />
      </section>
    </div>
  );
}
