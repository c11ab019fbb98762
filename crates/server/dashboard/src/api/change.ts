import { useRef, useState } from "preact/hooks";
import { type Notice, useSession } from "../session.js";
import { call, Failure } from "./client.js";
import type { Replies } from "./types.js";

export interface Changer {
  busy: boolean;
  /** Makes a call that writes, says what came of it, and has every view read again. A failure gives `undefined`. */
  change<K extends keyof Replies>(
    name: K,
    body: object,
    outcome: (reply: Replies[K]) => Notice | Promise<Notice>,
  ): Promise<Replies[K] | undefined>;
}

export function useChange(): Changer {
  const { space, notify, refresh } = useSession();
  const [busy, setBusy] = useState(false);
  // State changes only with the next render, and a second click may come before that.
  const isRunning = useRef(false);
  return {
    busy,
    async change(name, body, outcome) {
      if (isRunning.current) return undefined;
      isRunning.current = true;
      setBusy(true);
      try {
        const reply = await call(space, name, body);
        notify(await outcome(reply));
        refresh();
        return reply;
      } catch (cause) {
        const { message, hint } = Failure.of(cause);
        notify({ text: `That did not work: ${message}.`, details: hint ? [hint] : [], isFailure: true });
        return undefined;
      } finally {
        isRunning.current = false;
        setBusy(false);
      }
    },
  };
}
