import { useState } from "preact/hooks";
import { type Notice, useSession } from "../session.js";
import { call, Failure } from "./client.js";
import type { Replies } from "./types.js";

export interface Changer {
  busy: boolean;
  /** Makes a call that writes, says what came of it, and has every view read again. A failure gives `undefined`. */
  change<K extends keyof Replies>(
    name: K,
    body: object,
    outcome: (reply: Replies[K]) => Notice,
  ): Promise<Replies[K] | undefined>;
}

export function useChange(): Changer {
  const { space, notify, refresh } = useSession();
  const [busy, setBusy] = useState(false);
  return {
    busy,
    async change(name, body, outcome) {
      if (busy) return undefined;
      setBusy(true);
      try {
        const reply = await call(space, name, body);
        notify(outcome(reply));
        return reply;
      } catch (cause) {
        const { message, hint } = Failure.of(cause);
        notify({ text: `That did not work: ${message}.`, details: hint ? [hint] : [], isFailure: true });
        return undefined;
      } finally {
        setBusy(false);
        refresh();
      }
    },
  };
}
