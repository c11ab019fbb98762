// Saying which space a view is of, and how it gets its memories.
import { Fragment, h, type VNode } from "preact";
import { linkTo } from "../route.js";
import { useMay, useSession } from "../session.js";

export const isProject = (space: string): boolean => space.startsWith("project:");

export function SpaceName({ name }: { name?: string }): VNode {
  const { space } = useSession();
  return <bdi class="space">{name ?? space}</bdi>;
}

/** The personal space, if agents read it beside the one that is shown. */
export function usePersonal(): string | undefined {
  const { space, personal } = useSession();
  return isProject(space) && personal !== space ? personal : undefined;
}

const quoted = (word: string): string => (/^[\w:./@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a space that has no memories. */
export function HowToFill(): VNode {
  const { space, personal, token } = useSession();
  if (!useMay("write")) {
    return (
      <p>
        Nobody has stored anything in <SpaceName /> yet. Your token can read it, but not add to it.
      </p>
    );
  }
  const server = token ? ` --server ${quoted(new URL(".", location.href).href.replace(/\/$/, ""))}` : "";
  const heirloom = `heirloom${server}${space === personal ? "" : ` --space ${quoted(space)}`}`;
  // Hooks choose a project's space by themselves.
  const setup = `${isProject(space) ? `heirloom${server}` : heirloom} setup claude-code`;
  return (
    <Fragment>
      <p>
        The space <SpaceName /> is empty. Connect an agent{isProject(space) && " and work in the project’s folder"},
        import a conversation, or <a href={linkTo("facts")}>add a fact</a>.
        {space === personal && " Conversations with a coding agent go to the space of their project."}
      </p>
      <pre class="block">{`${setup}\n${heirloom} import chat.jsonl`}</pre>
    </Fragment>
  );
}
