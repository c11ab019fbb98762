import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Access, Token } from "./api/types.js";

export interface Notice {
  text: string;
  details?: string[];
  isFailure?: boolean;
  undo?: () => void;
}

/** What every view shares. */
export interface Session {
  space: string;
  /** Null on a server that asks for none. */
  token: Token | null;
  /** Counts the changes, so that what was read before one is read again. */
  revision: number;
  refresh: () => void;
  notice?: Notice;
  notify: (notice?: Notice) => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("a view is outside the shell");
  return session;
}

const LEVELS: Access[] = ["read", "write", "admin"];

/** Only decides which controls to show. The server checks every call. */
export function useMay(access: Access): boolean {
  const { token } = useSession();
  return !token || LEVELS.indexOf(token.access) >= LEVELS.indexOf(access);
}
