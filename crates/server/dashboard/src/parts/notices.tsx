import { h, type VNode } from "preact";
import { useSession } from "../session.js";
import { once } from "./controls.js";
import { Icon } from "./icon.js";
import { Sentence } from "./states.js";

/** What came of the last change. An open dialog hides the page from screen readers, so it has its own. */
export function Notices({ isMuted, onlyFailures }: { isMuted?: boolean; onlyFailures?: boolean }): VNode {
  const { notice, notify } = useSession();
  return (
    <div class="notices" role="status">
      {notice && !isMuted && (notice.isFailure || !onlyFailures) && (
        <div class={notice.isFailure ? "notice failure" : "notice"}>
          <div>
            <p>{notice.text}</p>
            {notice.details?.map((detail) => (
              <p key={detail} class="small">
                <Sentence text={detail} />
              </p>
            ))}
          </div>
          {notice.undo && (
            <button type="button" onClick={once(notice.undo)}>
              Undo
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={() => notify(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
