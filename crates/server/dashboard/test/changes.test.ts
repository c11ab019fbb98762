import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { DOUBTS } from "./demo.js";
import { follow, press, see, settled, suite, texts } from "./support.js";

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
      await see(page, "This hides 1 memory");
      await press(page, "Forget");
      await see(page, "Forgot 1 memory");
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
      await see(page, "the words below in 2 memories");
      await page.keyboard.press("Escape");
      await page.locator(".confirm").waitFor({ state: "detached" });
      assert.equal((await heirloom.facts("erase")).length, 1);
      await press(page, "Erase");
      await see(page, "the words below in 2 memories");
      await press(page, "Erase for good");
      await see(page, "Erased 2 memories");
      await see(page, "No facts yet");
      assert.doesNotMatch(stored(), /Ghent/);
      assert.match(stored(), /What time/);
    });
  });

  it("settles only one pair with a double click, and undoes that", async () => {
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
        await press(page, "Undo");
        await see(page, "The pair is up for review again");
        await page.locator(".pair").nth(1).waitFor();
        assert.deepEqual((await heirloom.facts(button)).reverse(), DOUBTS);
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

  it("keeps a correction while the server is away, also when the view reads again", async () => {
    const { id } = await heirloom.call("away", "remember", { text: "The kiln is in the shed" });
    await at(`facts?space=away&memory=${id}`, async (page) => {
      await press(page, "Correct");
      await page.getByLabel("What holds instead").fill("The kiln is in the cellar");
      await page.route("**/v1/**", (route) => route.abort());
      await press(page, "Save");
      await see(page, "That did not work: the server does not answer");
      await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
      await page.getByRole("dialog").getByText("This may be out of date").first().waitFor();
      await page.unroute("**/v1/**");
      await press(page, "Save");
      await see(page, "Corrected.");
      assert.deepEqual(await heirloom.facts("away"), ["The kiln is in the cellar"]);
    });
  });

  it("restores one memory with a double click", async () => {
    for (const text of ["The kiln is in the shed", "The ferry leaves at nine", "Oak floats badly"]) {
      const { id } = await heirloom.call("twice", "remember", { text });
      await heirloom.call("twice", "forget", { ids: [id] });
    }
    await at("forgotten?space=twice", async (page) => {
      const box = await page.getByRole("button", { name: "Restore" }).first().boundingBox();
      await page.mouse.move((box?.x ?? 0) + 10, (box?.y ?? 0) + 10);
      await page.mouse.down();
      await page.mouse.up();
      await see(page, "Restored 1 memory");
      await settled(page);
      // The next row is under the pointer by now.
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      assert.equal((await texts(page, ".row")).length, 2);
      assert.deepEqual(await heirloom.facts("twice"), ["Oak floats badly"]);
    });
  });

  it("shows no error once an entity's last fact is erased", async () => {
    await heirloom.call("last", "graph/relate", { subject: "Oda", predicate: "knows", object: "Finn" });
    await at("graph?space=last&entity=Oda", async (page) => {
      await page.locator(".fact-link").click();
      await press(page, "Erase");
      await press(page, "Erase for good");
      await see(page, "This entity has no relations");
      assert.deepEqual(await texts(page, "[role=alert]"), []);
      await follow(page, "Show the whole graph");
      await see(page, "No relations hold");
    });
  });

  it("lets a fact hold again after what replaced it was erased", async () => {
    await heirloom.call("ended", "remember", { text: "I live in Ghent" });
    await heirloom.call("ended", "remember", { text: "I moved to Porto" });
    await at("facts?space=ended&all=1", async (page) => {
      await follow(page, "Porto");
      await press(page, "Erase");
      await see(page, "What it replaced stays replaced");
      await press(page, "Erase for good");
      await see(page, "Erased 1 memory");
      assert.deepEqual(await heirloom.facts("ended"), []);
      await follow(page, "Ghent");
      await press(page, "It still holds");
      await see(page, "It holds again");
      assert.deepEqual(await heirloom.facts("ended"), ["I live in Ghent"]);
    });
  });

  it("claims nothing when another tab was first", async () => {
    const { id } = await heirloom.call("late", "remember", { text: "The kiln is in the shed" });
    await at(`facts?space=late&memory=${id}`, async (page) => {
      await press(page, "Forget");
      await see(page, "This hides 1 memory");
      await heirloom.call("late", "forget", { ids: [id] });
      await press(page, "Forget");
      await see(page, "There was nothing left to forget");
      assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);
    });
  });

  it("offers no Undo that would bring back what was forgotten before", async () => {
    await heirloom.call("before", "remember", { text: "Rowan owes me a ladder" });
    await heirloom.call("before", "forget", { about: "Rowan" });
    await heirloom.call("before", "remember", { text: "Rowan plays the tuba" });
    await at("forgotten?space=before", async (page) => {
      await page.getByLabel("Forget everything about").fill("Rowan");
      await press(page, "Forget…");
      await press(page, "Forget");
      await see(page, "Forgot 1 memory");
      assert.equal(await page.getByRole("button", { name: "Undo" }).count(), 0);
    });
  });
});
