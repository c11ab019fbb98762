import { h, render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { request, TOKEN_REFUSED } from "./api/client.js";
import { useLoad } from "./api/load.js";
import type { SpaceList, Token } from "./api/types.js";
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
  const { value, failure, busy, retry } = useLoad("start", () =>
    Promise.all([request<{ token: Token | null }>("v1/whoami"), request<SpaceList>("v1/spaces")]),
  );
  function signIn(): void {
    setRefused(false);
    retry();
  }
  if (isRefused) return <SignIn done={signIn} />;
  if (failure) {
    return (
      <main class="gate">
        <h1>Heirloom</h1>
        <Failed failure={failure} retry={retry} />
      </main>
    );
  }
  return value && !busy ? <Shell token={value[0].token} list={value[1]} /> : null;
}

followTheme();
render(<App />, document.body);
