import { h, type VNode } from "preact";

const ring = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  overview: "M4 4v16h16M8 15l4-5 3 3 5-7",
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  preview: `M2.5 12Q7 5.5 12 5.5T21.5 12Q17 18.5 12 18.5T2.5 12${ring(12, 12, 2.8)}`,
  timeline: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5",
  facts: "M6 4h12v16l-6-4-6 4z",
  review: `${ring(12, 12, 8.5)}M8.5 12.5 11 15l4.5-5.5`,
  graph: `${ring(6, 8, 2.5)}${ring(18, 6, 2.5)}${ring(14, 18, 2.5)}M8.5 7.6l7-1.2M7.6 10l4.8 6M17.2 8.4l-2.4 7.2`,
  forgotten: "M3.5 5h17v4h-17zM5 9v10h14V9M10 13h4",
  rules: "M4 7l1.5 1.5L8 5.5M11 7h9M4 13l1.5 1.5L8 11.5M11 13h9M11 19h9",
  turns: `${ring(12, 12, 8.5)}M12 7.5V12l3 2`,
  shared: `${ring(9, 8.5, 3.2)}M3 19.5a6 6 0 0 1 12 0M15.5 5.5a3.2 3.2 0 0 1 0 6M17.5 14.2a6 6 0 0 1 3.5 5.3`,
  refresh: "M19 13a7 7 0 1 1-1.5-5.5L19 9M19 4.5V9h-4.5",
  dark: "M19.5 14.5A8 8 0 1 1 9.5 4.5a7.5 7.5 0 0 0 10 10z",
  light: `${ring(12, 12, 4)}M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4`,
  leave: "M11 4H5v16h6M10 12h10M16 8l4 4-4 4",
  close: "M6 6l12 12M18 6 6 18",
  pin: "M8 4h8M10 4v6l-3.5 4h11L14 10V4M12 14v6",
  edit: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5",
  erase: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  alert: "M12 4 21 19.5H3zM12 10v4.5M12 17v.1",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
