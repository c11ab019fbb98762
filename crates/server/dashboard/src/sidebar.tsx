import { Fragment, h, type VNode } from "preact";
import { token as secret } from "./api/client.js";
import { useCall } from "./api/load.js";
import { Icon } from "./parts/icon.js";
import { linkTo } from "./route.js";
import { useSession } from "./session.js";
import { chooseTheme, useTheme } from "./theme.js";
import { VIEWS, type View } from "./views/index.js";

export function Sidebar({ view, spaces, skip }: { view: View; spaces: string[]; skip: () => void }): VNode {
  const { space, personal, token, refresh } = useSession();
  const otherTheme = useTheme() === "dark" ? "light" : "dark";
  return (
    <header class="sidebar">
      <button type="button" class="skip primary" onClick={skip}>
        Skip to content
      </button>
      <div class="brand">
        <img src="dashboard/icon.svg" alt="" width={28} height={28} />
        Heirloom
      </div>
      <label class="field">
        Space
        <select
          value={space}
          onChange={(event) => location.assign(linkTo(view.name, { space: event.currentTarget.value }))}
        >
          {spaces.map((name) => (
            <option key={name} value={name}>
              {name === personal ? `${name} (personal)` : spaceLabel(name)}
            </option>
          ))}
        </select>
      </label>
      <nav aria-label="Views">
        {VIEWS.map(({ name, title, group }) => (
          <Fragment key={name}>
            {group && <p class="eyebrow">{group}</p>}
            <a href={linkTo(name)} aria-current={name === view.name ? "page" : undefined}>
              <Icon name={name} />
              {title}
              {name === "review" && <Waiting />}
            </a>
          </Fragment>
        ))}
      </nav>
      <div class="tools">
        <button type="button" class="quiet" onClick={refresh}>
          <Icon name="refresh" />
          Refresh
        </button>
        <button type="button" class="quiet" onClick={() => chooseTheme(otherTheme)}>
          <Icon name={otherTheme} />
          {otherTheme === "dark" ? "Dark theme" : "Light theme"}
        </button>
        {token && (
          <button type="button" class="quiet" onClick={signOut}>
            <Icon name="leave" />
            Sign out
          </button>
        )}
        {token && (
          <p class="muted small">
            <bdi>{token.person}</bdi>, with {token.access} access
          </p>
        )}
      </div>
    </header>
  );
}

/** The menu cuts a long name short, and projects differ at the end of theirs. */
function spaceLabel(name: string): string {
  const [, place, project] = /^project:(.+)[/\\]([^/\\]+)$/.exec(name) ?? [];
  return project ? `${project} (${place})` : name;
}

function Waiting(): VNode | null {
  const { value } = useCall("review", { limit: 20 });
  return value?.pairs.length ? <span class="tally">{`${value.pairs.length}${value.more ? "+" : ""}`}</span> : null;
}

function signOut(): void {
  secret.clear();
  location.replace(location.pathname);
}
