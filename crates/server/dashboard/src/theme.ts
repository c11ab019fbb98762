import { useEffect, useState } from "preact/hooks";

export type Theme = "light" | "dark";

const KEY = "heirloom.theme";
const CHANGED = "theme-changed";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (system.matches ? "dark" : "light");
const current = (): Theme => (localStorage.getItem(KEY) as Theme | null) ?? systemTheme();

function apply(): void {
  document.documentElement.dataset.theme = current();
  dispatchEvent(new Event(CHANGED));
}

export function followTheme(): void {
  system.addEventListener("change", apply);
  apply();
}

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  if (theme === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, theme);
  apply();
}

export function useTheme(): Theme {
  const [theme, setTheme] = useState(current);
  useEffect(() => {
    const follow = (): void => setTheme(current());
    addEventListener(CHANGED, follow);
    return () => removeEventListener(CHANGED, follow);
  }, []);
  return theme;
}

/** A variable of the style sheet, for drawing on a canvas. The build may have shortened a colour to three digits. */
export function styleOf(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return value.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
}
