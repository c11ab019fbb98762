import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Heirloom, press, see, suite, texts, view, withModel } from "./support.js";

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
