import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Page } from "playwright-core";
import { Chat, Project } from "./agent.js";
import { follow, press, see, settled, suite, texts, view } from "./support.js";

const FILLER = "The survey goes on along the quay, as it did the day before. ".repeat(60);
const SPECIAL: Record<number, string> = {
  50: "The sextant is locked in the chart room.",
  200: `${FILLER}\n\nThe barometer hangs behind the galley door.\n\n${FILLER}`,
  398: `${FILLER} That was the last berth.`,
};

/** Four hundred messages, a hundred on each of four days. */
const LONG = Array.from({ length: 400 }, (_, n) => ({
  text: SPECIAL[n] ?? `Crate ${n}?`,
  thread: "long",
  role: n % 2 ? "assistant" : "user",
  time: new Date(Date.UTC(2025, 2, 1 + Math.floor(n / 100), 12, 0, n % 100)),
  metadata: { title: "Counting the cargo" },
}));

/** How far below the top of the conversation's window an element is, or nothing if it is out of sight. */
async function offsetOf(page: Page, selector: string): Promise<number | undefined> {
  await settled(page);
  const frame = await page.locator(".scroller").boundingBox();
  const box = await page.locator(selector).first().boundingBox();
  assert.ok(frame && box);
  const offset = Math.round(box.y - frame.y);
  const isInSight = offset + box.height > 0 && offset < frame.height && box.y < (page.viewportSize()?.height ?? 0);
  return isInSight ? offset : undefined;
}

/** Scrolling goes by whole pixels, and layout does not. Anything out of sight fails. */
function assertNear(offset: number | undefined, expected: number | undefined): void {
  assert.ok(Math.abs(Number(offset) - Number(expected)) <= 1, `it is at ${offset}, not at ${expected}`);
}

const crate = (n: number): string => `.entry:has-text("Crate ${n}?")`;

describe("a conversation", () => {
  const { heirloom, at } = suite((heirloom) => heirloom.fill("ship", LONG));
  const long = view("timeline", { space: "ship", thread: "long" });

  it("opens at a search hit, which is marked", () =>
    at("search?space=ship&q=sextant", async (page) => {
      await follow(page, "The sextant is locked");
      await page.locator(".hit", { hasText: "sextant" }).waitFor();
      assert.notEqual(await offsetOf(page, ".hit"), undefined);
      await press(page, "Later messages");
      await see(page, "1–200 of 400");
    }));

  it("opens at the passage that was found in a long message", () =>
    at("search?space=ship&q=barometer", async (page) => {
      await page.locator(".row .said").first().click();
      await page.locator(".hit mark", { hasText: "barometer" }).waitFor();
      assert.notEqual(await offsetOf(page, ".hit mark"), undefined);
    }));

  it("keeps the place through earlier messages, a refresh and a reload", () =>
    at(long, async (page) => {
      assert.notEqual(await offsetOf(page, crate(399)), undefined);
      for (const first of [300, 200]) {
        await page.getByRole("button", { name: "Earlier messages" }).scrollIntoViewIfNeeded();
        const before = await offsetOf(page, crate(first + 1));
        await press(page, "Earlier messages");
        await see(page, `${first - 99}–400 of 400`);
        assertNear(await offsetOf(page, crate(first + 1)), before);
      }
      await page.locator(crate(150)).evaluate((entry) => entry.scrollIntoView());
      await page.waitForURL(new RegExp(`at=${await page.locator(crate(150)).getAttribute("data-id")}`));
      await press(page, "Refresh");
      assertNear(await offsetOf(page, crate(150)), 0);
      await page.reload();
      await page.locator(crate(150)).waitFor();
      assertNear(await offsetOf(page, crate(150)), 0);
    }));

  it("unfolds a long message where it is", () =>
    at(long, async (page) => {
      const before = await offsetOf(page, crate(397));
      assert.equal(await page.getByText("the last berth").count(), 0);
      await press(page, "Show all");
      await page.locator(".turn", { hasText: "That was the last berth." }).waitFor();
      assertNear(await offsetOf(page, crate(397)), before);
      assert.equal(await page.getByRole("dialog").count(), 0);
    }));

  it("ends at the chosen date, and says so if that is before all messages", () =>
    at(long, async (page) => {
      await page.getByLabel("Up to").fill("2025-03-02");
      await see(page, "of 200 up to 2 Mar 2025");
      assert.equal((await texts(page, ".turn .said")).at(-1), "Crate 199?");
      await page.getByLabel("Up to").fill("2025-02-01");
      await see(page, "This conversation began after 1 Feb 2025");
      await follow(page, "Everything");
      await see(page, "Nothing was said up to 1 Feb 2025");
      await follow(page, "Show them all");
      await see(page, "Crate 399?");
    }));

  it("has each fact under its own message when several share a time", async () => {
    const said = ["I live in Ghent", "What time is it?", "I am allergic to sesame", "Is it raining?"];
    await heirloom.fill(
      "same",
      said.map((text) => ({ text, thread: "t", time: "2025-03-01T12:00:00Z" })),
    );
    await at("timeline?space=same&thread=t", async (page) => {
      const learned = await page
        .locator(".entry")
        .evaluateAll((entries) => entries.map((entry) => entry.querySelector(".learned .said")?.textContent ?? ""));
      assert.deepEqual(learned, [said[0], "", said[2], ""]);
    });
  });

  it("has the title of its file or its host", async () => {
    const project = new Project(heirloom, "wheel");
    const chat = new Chat(project);
    chat.start();
    chat.setTitle("Slow tile server");
    chat.turn("Why is the tile server so slow?", "Each request opens a connection.");
    const titles = {
      "Counting the cargo": long,
      "Slow tile server": view("timeline", { space: project.space, thread: chat.id }),
    };
    for (const [title, route] of Object.entries(titles)) {
      await at(route, async (page) => {
        assert.deepEqual(await texts(page, ".conversation h2, .loaded .thread span"), [title, title]);
      });
    }
  });
});
