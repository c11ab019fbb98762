import { type ComponentChildren, createContext, h, type VNode } from "preact";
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
  /** The space that hooks read beside a project's, if the token reaches it. */
  personal?: string;
  /** Whether the space has no memories at all. */
  isEmpty: boolean;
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

/** Makes what is inside it work on another space. */
export function InSpace({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return h(SessionContext.Provider, { value: { ...useSession(), space: name } }, children) as VNode;
}

/** Whether the server tells this person of its machine's hooks. */
export function useIsAdminOfAll(): boolean {
  const { token } = useSession();
  return !token || (token.all_spaces && token.access === "admin");
}

const LEVELS: Access[] = ["read", "write", "admin"];

/** Only decides which controls to show. The server checks every call. */
export function useMay(access: Access): boolean {
  const { token } = useSession();
  return !token || LEVELS.indexOf(token.access) >= LEVELS.indexOf(access);
}

/** An admin may erase, and so may a space's owner whose token can write. */
export function useMayErase(): boolean {
  const { token, space } = useSession();
  return useMay(token?.owns.includes(space) ? "write" : "admin");
}
