import { h, render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { request, TOKEN_REFUSED } from "./api/client.js";
import { useLoad } from "./api/load.js";
import type { SpaceSummary, Token } from "./api/types.js";
import { Failed } from "./parts/states.js";
import { Shell } from "./shell.js";
import { SignIn } from "./sign-in.js";
import { followTheme } from "./theme.js";

function App(): VNode | null {
  const [isRefused, setRefused] = useState(false);
  useEffect(() => {
    const refuse = (): void => setRefused(true);
    addEventListener(TOKEN_REFUSED, refuse);
    return () => removeEventListener(TOKEN_REFUSED, refuse);
  }, []);
  const { value, failure, retry } = useLoad("start", () =>
    Promise.all([request<{ token: Token | null }>("v1/whoami"), request<{ spaces: SpaceSummary[] }>("v1/spaces")]),
  );
  if (isRefused) return <SignIn />;
  if (failure) {
    return (
      <main class="gate">
        <h1>Heirloom</h1>
        <Failed failure={failure} retry={retry} />
      </main>
    );
  }
  return value ? <Shell token={value[0].token} spaces={value[1].spaces} /> : null;
}

followTheme();
render(<App />, document.body);
