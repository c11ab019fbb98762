// Forgetting and restoring, and the words for what they did.
import { useChange } from "../api/change.js";
import { call } from "../api/client.js";
import type { Changed, Selection } from "../api/types.js";
import { memories } from "../format.js";
import { type Notice, useSession } from "../session.js";

type Action = "forget" | "restore";

const DONE = { forget: "Forgot", restore: "Restored" };
const OPPOSITE = { forget: "restore", restore: "forget" } as const;
/** Warnings that name commands for what the dashboard shows and offers by itself. */
const FOR_THE_COMMAND_LINE = /`--related ID` covers one$|` brings it back$|^nothing in space .* matches$/;

export const shownWarnings = (warnings: string[]): string[] =>
  warnings.filter((warning) => !FOR_THE_COMMAND_LINE.test(warning));

export const alsoIn = (spaces: string[]): string[] =>
  [...new Set(spaces)].map((space) => `That includes memories in \`${space}\`.`);

export interface Hiding {
  busy: boolean;
  /** False if the call failed. */
  apply(action: Action, selection: Selection): Promise<boolean>;
}

export function useHiding(): Hiding {
  const { space } = useSession();
  const { change, busy } = useChange();

  /** The opposite call may reach further, as when a part of the same message was forgotten before. */
  async function canUndo(action: Action, selection: Selection, done: Changed): Promise<boolean> {
    const undone = await call(space, OPPOSITE[action], { ...selection, dry_run: true }).catch(() => undefined);
    return undone?.ids.toSorted().join() === done.ids.toSorted().join();
  }

  async function apply(action: Action, selection: Selection, isUndo = false): Promise<boolean> {
    async function outcome(done: Changed): Promise<Notice> {
      const details = [...alsoIn(done.covered.flatMap((form) => form.space ?? [])), ...shownWarnings(done.warnings)];
      if (!done.ids.length) return { text: `There was nothing left to ${action}.`, details };
      const notice: Notice = { text: `${DONE[action]} ${memories(done.ids.length)}.`, details };
      if (!isUndo && (await canUndo(action, selection, done))) {
        notice.undo = () => apply(OPPOSITE[action], selection, true);
      }
      return notice;
    }
    return Boolean(await change(action, selection, outcome));
  }
  return { busy, apply };
}
