import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { DOUBTS } from "./demo.js";
import { follow, press, see, settled, suite } from "./support.js";

describe("changing", () => {
  const { heirloom, at } = suite();

  it("adds, corrects, pins, forgets and restores a fact", () =>
    at("facts?space=a%2Fb+%C3%BC", async (page) => {
      const facts = (): Promise<string[]> => heirloom.facts("a/b ü");
      await press(page, "Add a fact");
      await page.getByLabel("What to remember").fill("The kiln is in the shed");
      await press(page, "Save");
      await follow(page, "The kiln is in the shed");
      await see(page, "it will have faded by");
      await press(page, "Correct");
      await page.getByLabel("What holds instead").fill("The kiln is in the cellar");
      await press(page, "Save");
      await see(page, "Replaced");
      assert.deepEqual(await facts(), ["The kiln is in the cellar"]);

      await page.locator(".large", { hasText: "cellar" }).waitFor();
      await press(page, "Pin");
      await see(page, "It is pinned, so it does not fade");
      await press(page, "Undo");
      await see(page, "it will have faded by");

      await press(page, "Forget");
      await see(page, "No agent will be given it");
      assert.deepEqual(await facts(), []);
      await press(page, "Close");
      await follow(page, "Forgotten");
      await press(page, "Restore");
      await see(page, "Nothing is forgotten");
      assert.deepEqual(await facts(), ["The kiln is in the cellar"]);

      await follow(page, "Facts");
      await page.getByLabel("Include what no longer holds").check();
      await follow(page, "The kiln is in the shed");
      await press(page, "It still holds");
      await see(page, "It holds again");
      assert.equal((await facts()).length, 2);
    }));

  it("erases only after showing what would go", async () => {
    await heirloom.fill("erase", [{ text: "I live in Ghent." }, { text: "What time is it?" }]);
    const stored = (): string => heirloom.run(["--space", "erase", "export"]);
    await at("facts?space=erase", async (page) => {
      await follow(page, "Ghent");
      await press(page, "Erase");
      await see(page, "This destroys 2 memories");
      await page.keyboard.press("Escape");
      await page.locator(".confirm").waitFor({ state: "detached" });
      assert.equal((await heirloom.facts("erase")).length, 1);
      await press(page, "Erase");
      await see(page, "This destroys 2 memories");
      await press(page, "Erase for good");
      await see(page, "Erased 2 memories");
      await see(page, "No facts yet");
      assert.doesNotMatch(stored(), /Ghent/);
      assert.match(stored(), /What time/);
    });
  });

  it("settles a pair with one click, and only one pair with two", async () => {
    const [kept, added] = [DOUBTS.slice(0, 2), DOUBTS.slice(2)];
    const outcomes = {
      "Keep the earlier": [added[0]],
      "Keep the later": [added[1]],
      "Both hold": added,
      "They say the same": [added[0]],
    };
    await at("review", async (page) => {
      for (const [button, left] of Object.entries(outcomes)) {
        for (const text of DOUBTS) await heirloom.call(button, "remember", { text });
        await page.goto(`${heirloom.url}/#/review?space=${button}`);
        await page.locator(".pair").nth(1).waitFor();
        await settled(page);
        await page.getByRole("button", { name: button }).first().dblclick({ delay: 150 });
        await page.locator(".pair").nth(1).waitFor({ state: "detached" });
        assert.deepEqual((await heirloom.facts(button)).reverse(), [...kept, ...left]);
        await page.locator(".tally", { hasText: "1" }).waitFor();
      }
    });
  });

  it("keeps what was typed when the server refuses it", () =>
    at("facts?space=refused", async (page) => {
      await press(page, "Add a fact");
      await page.getByLabel("What to remember").fill("The glaze is cobalt");
      const json = { error: { code: "busy", message: "the server has too much to do" } };
      await page.route("**/remember", (route) => route.fulfill({ status: 503, json }), { times: 1 });
      await press(page, "Save");
      await see(page, "That did not work: the server has too much to do");
      await press(page, "Save");
      await see(page, "Remembered.");
      assert.deepEqual(await heirloom.facts("refused"), ["The glaze is cobalt"]);
    }));
});
