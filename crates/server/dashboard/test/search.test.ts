import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { follow, Heirloom, press, see, suite, texts, view, withModel } from "./support.js";

describe("search, with the embedding model", () => {
  const { heirloom, at } = suite((heirloom) => heirloom.fill("noor"), undefined, new Heirloom(withModel()));
  const search = (q: string): string => view("search", { space: "noor", q });

  it("credits a hit's own match to the hit", async () => {
    await heirloom.call("noor", "remember", { text: "The zeppelin is moored at Tarvik" });
    await heirloom.call("noor", "sleep");
    await at(search("Where is the zeppelin moored?"), async (page) => {
      assert.match((await texts(page, ".row"))[0] ?? "", /^The zeppelin/);
      assert.doesNotMatch((await texts(page, ".why"))[0] ?? "", /conversation/i);
    });
    await at(search("Who has the spare key?"), async (page) => {
      assert.match((await texts(page, ".why summary"))[0] ?? "", /^Why no. 1 its (meaning|words)/);
    });
  });

  it("says that nothing fits gibberish, and finds what is asked in other words", async () => {
    for (const query of ["xqzvw plorfnik", "asdfghjkl", "ññ ʒʒʒ 0x9f"]) {
      await at(search(query), async (page) => {
        await see(page, "Nothing fits");
        assert.deepEqual(await texts(page, ".row"), []);
        await press(page, "Show the nearest anyway");
        await see(page, "Why no. 1");
      });
    }
    await at(search("Which breed is my pet?"), async (page) => {
      assert.match((await texts(page, ".row .said")).join(), /whippet/);
    });
  });
});

describe("the filters of a search", () => {
  const { at } = suite(async (heirloom) => {
    const messages = [
      { role: "user", text: "Is the ferry late?", metadata: { plan: "pro", seats: 2 } },
      { role: "assistant", text: "The ferry is on time.", metadata: { plan: "pro", port: "Oban, north pier" } },
      { role: "tool", text: "Booked the ferry.", metadata: { plan: "free" } },
    ];
    await heirloom.call("trips", "messages", { messages });
  });

  it("narrow it by role and by metadata, and are kept in the address", async () => {
    await at(view("search", { space: "trips", q: "ferry", kind: "episode" }), async (page) => {
      const shows = async (...wanted: string[]): Promise<void> => {
        await page.waitForFunction((count) => document.querySelectorAll(".row .said").length === count, wanted.length);
        for (const text of wanted) await page.locator(".row .said", { hasText: text }).waitFor();
      };
      const filterBy = async (metadata: string): Promise<void> => {
        await page.getByLabel("Metadata").fill(metadata);
        await page.getByLabel("Metadata").press("Enter");
      };
      await shows("late", "on time", "Booked");
      await page.getByLabel("From").selectOption("tool");
      await shows("Booked");
      await page.getByLabel("From").selectOption("");
      await filterBy("plan=pro");
      await shows("late", "on time");
      await filterBy("plan = pro, seats=2");
      await shows("late");
      await filterBy("port=Oban, north pier, plan=free, plan=pro");
      await shows("on time");
      await page.reload();
      await shows("on time");

      await filterBy("pro");
      await see(page, "The metadata filter cannot be read");
      await filterBy("plan=trial");
      await follow(page, "search without filters");
      await shows("late", "on time", "Booked");
      assert.equal(await page.getByLabel("Metadata").inputValue(), "");
    });
  });
});
