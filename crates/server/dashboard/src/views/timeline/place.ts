// Keeps the reader's place in a conversation: while its messages change, and in the address for a reload.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { adjust } from "../../route.js";

/** The address follows once scrolling has paused for this long. */
const PAUSE_MS = 150;

interface Place {
  id: string;
  /** How far the message's top is below that of the scroller. */
  offset: number;
}

interface Opening {
  at?: string;
  opensAtEnd: boolean;
}

interface Keeper {
  scroller: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
}

const turnsIn = (scroller: HTMLElement): HTMLElement[] => [...scroller.querySelectorAll<HTMLElement>("[data-id]")];

const offsetOf = (element: Element, scroller: HTMLElement): number =>
  element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

function placeIn(scroller: HTMLElement): Place | undefined {
  const top = turnsIn(scroller).find((turn) => offsetOf(turn, scroller) + turn.offsetHeight > 1);
  return top?.dataset.id ? { id: top.dataset.id, offset: offsetOf(top, scroller) } : undefined;
}

/** False if that message is not there. */
function scrollToPlace(scroller: HTMLElement, { id, offset }: Place): boolean {
  const turn = turnsIn(scroller).find((turn) => turn.dataset.id === id);
  if (turn) scroller.scrollTop += offsetOf(turn, scroller) - offset;
  return Boolean(turn);
}

function open(scroller: HTMLElement, { at, opensAtEnd }: Opening): void {
  if (at && scrollToPlace(scroller, { id: at, offset: 0 })) return;
  const hit = scroller.querySelector(".hit mark") ?? scroller.querySelector(".hit");
  if (hit) scroller.scrollTop += offsetOf(hit, scroller) - scroller.clientHeight / 3;
  else if (opensAtEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** `content` is what the scroller shows, once that has loaded. */
export function usePlace(content: unknown, opening: Opening): Keeper {
  const scroller = useRef<HTMLDivElement>(null);
  const place = useRef<Place | undefined>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useLayoutEffect(() => {
    if (!content || !scroller.current) return;
    if (place.current) scrollToPlace(scroller.current, place.current);
    else open(scroller.current, opening);
    place.current = placeIn(scroller.current);
  }, [content]);
  useEffect(() => {
    // The next address may be of another conversation.
    const cancel = (): void => clearTimeout(timer.current);
    addEventListener("popstate", cancel);
    return () => {
      cancel();
      removeEventListener("popstate", cancel);
    };
  }, []);
  function onScroll(): void {
    if (scroller.current) place.current = placeIn(scroller.current);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => adjust({ at: place.current?.id }), PAUSE_MS);
  }
  return { scroller, onScroll };
}
