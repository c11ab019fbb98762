import { h, type VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Failure, request, token } from "./api/client.js";
import { capital } from "./format.js";

export function SignIn({ done }: { done: () => void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState(token.get() ? "Your token no longer works. It may have been revoked." : "");
  useEffect(() => {
    token.clear();
    field.current?.focus();
  }, []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    const secret = field.current?.value.trim() ?? "";
    if (!/^[!-~]+$/.test(secret)) return setProblem("That holds characters that no token has. Copy it again.");
    token.set(secret);
    try {
      await request("v1/whoami");
      done();
    } catch (cause) {
      token.clear();
      setProblem(`${capital(Failure.of(cause).message)}.`);
    }
  }

  return (
    <main class="gate">
      <img src="dashboard/icon.svg" alt="" width={48} height={48} />
      <h1>Sign in to Heirloom</h1>
      <p class="muted">This server asks for a token. It is kept only until you close this tab.</p>
      <form onSubmit={submit}>
        <label class="field">
          Token
          <input ref={field} type="password" required autocomplete="off" placeholder="heirloom_…" />
        </label>
        <p role="alert" class="problem">
          {problem}
        </p>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      <p class="muted small">
        An admin makes one with <code>heirloom token create NAME</code>
      </p>
    </main>
  );
}
