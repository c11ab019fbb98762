import { Fragment, h, type VNode } from "preact";
import { useGet } from "../../api/load.js";
import type { Rule } from "../../api/types.js";
import { count, hostName } from "../../format.js";
import { AddStatement } from "../../memory/add.js";
import { MemoryRow } from "../../memory/row.js";
import { isProject, SpaceName } from "../../parts/spaces.js";
import { Empty, Loaded, Warnings } from "../../parts/states.js";
import { useMay, useSession } from "../../session.js";

export function Rules(): VNode {
  const { space, personal } = useSession();
  const mayAdd = useMay("write");
  function heading(rule: Rule): string {
    if (rule.on_server) return "From your team";
    if (rule.space === personal) return "For all projects";
    if (rule.space !== space) return `From ${rule.space}`;
    return isProject(space) ? "For this project" : "For this space";
  }
  return (
    <Fragment>
      <AddStatement kind="rule" />
      <Loaded from={useGet("rules")}>
        {({ rules, warnings }) => (
          <Fragment>
            <Warnings warnings={warnings} />
            {[...Map.groupBy(rules, heading)].map(([title, group]) => (
              <section key={title} class="card">
                <header>
                  <h2 dir="auto">{title}</h2>
                  <p>{count(group.length, "rule")}</p>
                </header>
                <ul class="rows">
                  {group.map((rule) => (
                    <Row key={rule.memory.id} rule={rule} />
                  ))}
                </ul>
              </section>
            ))}
            {rules.length === 0 && (
              <Empty icon="rules" title="No rules yet">
                <p>
                  <SpaceName /> has no standing instruction or convention.{" "}
                  {mayAdd
                    ? "Tell your agent one, such as “Use pnpm, never npm”, or add it here."
                    : "Your token can read rules, but not add them."}
                </p>
              </Empty>
            )}
          </Fragment>
        )}
      </Loaded>
    </Fragment>
  );
}

function Row({ rule: { memory, space, on_server, repeated_in, contradicted_in } }: { rule: Rule }): VNode {
  const hosts = (names: string[]): string => names.map(hostName).join(" or ");
  return (
    <MemoryRow memory={memory} space={space} isTeams={on_server} aside={false}>
      {contradicted_in.length > 0 && (
        <p class="warning small">Not given to {hosts(contradicted_in)}, whose own files say otherwise.</p>
      )}
      {repeated_in.length > 0 && (
        <p class="muted small">Not repeated to {hosts(repeated_in)}, whose own files say it already.</p>
      )}
    </MemoryRow>
  );
}
