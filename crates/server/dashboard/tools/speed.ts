// Times each view on an invented space of 100,000 memories. docs/dashboard.md says how to run it.
import { Heirloom, launch, settled, visit } from "../test/support.js";

const MESSAGES = 95_000;
const RELATIONS = 5_000;
const RUNS = 5;
const WORDS = "harbour ferry buoy chart tide depth beacon lock sluice dyke mast keel anchor cargo pilot berth".split(
  " ",
);

/** The view, and what is on the page once it has drawn its content. */
const VIEWS = {
  overview: ".chart canvas",
  "search?q=pilot+lot77": ".why",
  "preview?prompt=pilot+lot77": ".loaded .card",
  timeline: ".loaded .thread",
  "timeline?thread=t7": ".turn",
  facts: ".row",
  graph: ".picture canvas",
  "graph?entity=Port+7": ".picture canvas",
};

function message(n: number): string {
  const words = Array.from({ length: 30 }, (_, at) => WORDS[(n * 7 + at * at + (n >> at)) & 15]);
  return JSON.stringify({
    text: `lot${n % 5000} ${words.join(" ")}?`,
    thread: `t${Math.floor(n / 25)}`,
    role: n % 2 ? "assistant" : "user",
    agent: n % 75 < 50 ? "claude-code" : "codex",
    time: new Date(Date.now() - (MESSAGES - n) * 600_000),
  });
}

const heirloom = new Heirloom();
const browser = await launch();
try {
  heirloom.run(["import", "-"], Array.from({ length: MESSAGES }, (_, n) => message(n)).join("\n"));
  await heirloom.start();
  for (let n = 0; n < RELATIONS; n++) {
    const relation = {
      subject: `Vessel ${n % 4200}`,
      predicate: "calls_at",
      object: `Port ${Math.floor((((n * 7919) % 997) * ((n % 7) + 1)) / 20)}`,
    };
    await heirloom.call("default", "graph/relate", relation);
  }
  await heirloom.call("default", "sleep");
  console.log(`${(await heirloom.call("default", "stats")).total} memories`);
  const { page } = await visit(browser, heirloom.url);
  for (const [route, content] of Object.entries(VIEWS)) {
    const times: number[] = [];
    while (times.length < RUNS) {
      await page.goto(`${heirloom.url}/#/review`);
      await settled(page);
      const start = performance.now();
      await page.goto(`${heirloom.url}/#/${route}`);
      await page.waitForFunction((content) => document.querySelector(content), content);
      times.push(performance.now() - start);
    }
    console.log(`${route}\t${Math.round(times.sort((one, other) => one - other)[RUNS >> 1] ?? 0)} ms`);
  }
} finally {
  heirloom.stop();
  await browser.close();
}
