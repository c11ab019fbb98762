import assert from "node:assert/strict";
import { describe, it } from "node:test";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { Chat, Project } from "./agent.js";
import { DOUBTS } from "./demo.js";
import { press, settled, suite } from "./support.js";

const ROUTES = [
  "overview",
  "search?q=key",
  "preview",
  "timeline?thread=the-dog",
  "facts?all=1&on=2999-01-01",
  "rules",
  "turns",
  "shared",
  "review",
  "graph?entity=Ines",
  "forgotten",
];

async function assertAccessible(page: Page, options: axe.RunOptions = {}): Promise<void> {
  await settled(page);
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (options) =>
      (window as unknown as { axe: typeof axe }).axe.run({ ...options, resultTypes: ["violations"], preload: false }),
    options,
  );
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
  assert.deepEqual(found, [], page.url());
}

describe("accessibility", () => {
  const { heirloom, at } = suite(async (heirloom) => {
    await heirloom.fill("noor");
    for (const text of DOUBTS) await heirloom.call("noor", "remember", { text, speaker: "Ada" });
    const chat = new Chat(new Project(heirloom, "tides"), ["--space", "noor"]);
    chat.turn("Who has the spare key?", "Joost has it.");
    await heirloom.call("noor", "forget", { about: "whippet" });
  });

  async function walk(page: Page, options?: axe.RunOptions): Promise<void> {
    for (const route of ROUTES) {
      await page.goto(`${heirloom.url}/#/${route}${route.includes("?") ? "&" : "?"}space=noor`);
      await assertAccessible(page, options);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), route);
    }
    await page.locator(".row .said").first().click();
    await assertAccessible(page, options);
    await press(page, "Erase");
    await assertAccessible(page, options);
  }

  it("meets axe's rules in the light theme", () => at("overview", walk));

  it("has enough contrast in the dark theme, and fits a phone", () =>
    at("overview", async (page) => {
      await page.emulateMedia({ colorScheme: "dark" });
      await page.setViewportSize({ width: 375, height: 740 });
      await page.locator("html[data-theme=dark]").waitFor();
      await walk(page, { runOnly: ["color-contrast", "scrollable-region-focusable"] });
    }));

  it("keeps a chosen theme", () =>
    at("review", async (page) => {
      await page.emulateMedia({ colorScheme: "light" });
      await press(page, "Dark theme");
      await page.reload();
      await page.locator("html[data-theme=dark]").waitFor();
    }));
});
