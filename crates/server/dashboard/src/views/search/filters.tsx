import { h, type VNode } from "preact";
import { ALL_KINDS, KINDS } from "../../format.js";
import { Choice, submitting, Toggle, useDraft } from "../../parts/controls.js";
import { adjust, type Route } from "../../route.js";

const KIND_OPTIONS = [["", "Everything"], ...ALL_KINDS.map((kind) => [kind, KINDS[kind].many])];
const ROLE_OPTIONS = [
  ["", "Anyone"],
  ["user", "The user"],
  ["assistant", "The assistant"],
  ["tool", "Tools"],
];
const METHOD_OPTIONS = [
  ["", "Words and meaning"],
  ["keyword", "Words"],
  ["vector", "Meaning"],
];

/** The parameters of the address that narrow a search, each cleared. */
export const NO_FILTERS = { kind: "", role: "", metadata: "", method: "" };

export function Filters({ params }: Pick<Route, "params">): VNode {
  return (
    <div class="filters">
      <Choice label="In" param="kind" value={params.kind} options={KIND_OPTIONS} />
      <Choice label="From" param="role" value={params.role} options={ROLE_OPTIONS} />
      <Choice label="By" param="method" value={params.method} options={METHOD_OPTIONS} />
      <MetadataField value={params.metadata ?? ""} />
      <Toggle label="Include what was replaced" param="history" value={params.history} />
    </div>
  );
}

/** It applies on Enter, and when it loses the focus. */
function MetadataField({ value }: { value: string }): VNode {
  const [draft, setDraft] = useDraft(value);
  const apply = (): void => adjust({ metadata: draft.trim() });
  return (
    <form onSubmit={submitting(apply)}>
      <label class="inline">
        Metadata
        <input
          placeholder="key=value, key=value"
          autocomplete="off"
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onBlur={apply}
        />
      </label>
    </form>
  );
}

/**
 * Reads `plan=pro, region=eu`, or returns undefined if the text is not of that form.
 *
 * A comma with no `key=` after it is part of the value. Any value of a key that is given twice may match.
 */
export function parseMetadata(text = ""): Record<string, string[]> | undefined {
  const wanted = new Map<string, string[]>();
  for (const pair of text ? text.split(/,(?=[^,=]*=)/) : []) {
    const [, key, value = ""] = /^\s*([^=\s][^=]*?)\s*=(.*)$/.exec(pair) ?? [];
    if (!key) return undefined;
    wanted.set(key, [...(wanted.get(key) ?? []), value.trim()]);
  }
  return Object.fromEntries(wanted);
}
