import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { follow, press, see, settled, signIn, suite, texts } from "./support.js";

const MARKUP = `<img src=x onerror=alert(1)><u id=planted>"'&amp;</u><script>alert(2)</script>`;

describe("memory text", () => {
  const { heirloom, at } = suite();

  it("stays text in every view and every field", async () => {
    const space = MARKUP;
    const names = { thread: MARKUP, speaker: MARKUP, agent: MARKUP, tags: [MARKUP], metadata: { [MARKUP]: MARKUP } };
    const long = `\u202e${"w".repeat(3000)}`;
    await heirloom.fill(
      space,
      [`zebra ${MARKUP}`, long].map((text) => ({ text, ...names })),
    );
    const { id } = await heirloom.call(space, "remember", { text: `The zebra says ${MARKUP}`, pin: true, ...names });
    for (const text of ["I live in Ghent", "Maybe I live in Porto"]) {
      await heirloom.call(space, "remember", { text: `${text} ${MARKUP}`, ...names });
    }
    await heirloom.call(space, "graph/relate", { subject: "<u id=planted>x", predicate: "knows", object: "__proto__" });
    await heirloom.call(space, "remember", { text: `Always ${MARKUP}`, ...names, tags: ["rule"] });
    const hidden = await heirloom.call(space, "remember", { text: `Hidden ${MARKUP}` });
    await heirloom.call(space, "forget", { ids: [hidden.id] });
    const routes = [
      "overview?",
      "search?q=zebra",
      "preview?prompt=zebra+says",
      "timeline?",
      `timeline?${new URLSearchParams({ thread: MARKUP })}`,
      "facts?",
      "rules?",
      "graph?",
      "forgotten?",
      `review?memory=${id}`,
    ];
    await at("review", async (page) => {
      for (const route of routes) {
        await page.goto(`${heirloom.url}/#/${route}&${new URLSearchParams({ space })}`);
        assert.match((await texts(page, "main .loaded, dialog")).join(), /<u id=planted>/, route);
        assert.equal(await page.locator("#planted, main img, body script").count(), 0, route);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), route);
      }
    });
  });

  it("could not become markup, or be sent away, even through a bug", async () => {
    let refused: string[] = [];
    const attempt = at("review", async (page) => {
      refused = await page.evaluate(async () => {
        const breaches: string[] = [];
        document.addEventListener("securitypolicyviolation", (event) => breaches.push(event.effectiveDirective));
        await Promise.allSettled([
          (async () => document.body.insertAdjacentHTML("beforeend", "<u>"))(),
          fetch("data:,elsewhere"),
        ]);
        document.head.appendChild(document.createElement("style")).textContent = "* { color: red }";
        await new Promise((done) =>
          document.addEventListener("securitypolicyviolation", () => breaches.length > 2 && done(0)),
        );
        return breaches.sort();
      });
    });
    // This also shows that a breach fails any other test.
    await assert.rejects(attempt, /Content Security Policy/);
    assert.deepEqual(refused, ["connect-src", "require-trusted-types-for", "style-src-elem"]);
  });
});

describe("tokens, through `serve`", () => {
  const { heirloom, at } = suite(
    async (heirloom) => {
      await heirloom.call("team", "remember", { text: "The ferry leaves from pier nine" });
      await heirloom.call("ben", "remember", { text: "The locker is number forty" });
      await heirloom.call("private", "remember", { text: "The safe is behind the map" });
    },
    ["serve", "--listen", "127.0.0.1:0"],
  );
  const issue = (access: string, space = "team"): { id: string; token: string } =>
    JSON.parse(heirloom.run(["--json", "token", "create", "ben", "--access", access, "--space", space]));

  it("suggest no change to someone who can only read", async () => {
    const { token } = issue("read", "bare");
    await at("overview?space=bare", async (page) => {
      await signIn(page, token);
      await see(page, "Your token can read it, but not add to it");
      const links = page.getByRole("navigation", { name: "Views" }).getByRole("link");
      for (const link of await links.all()) {
        await link.click();
        await link.and(page.locator("[aria-current]")).waitFor();
        const shown = (await texts(page, "main")).join();
        assert.doesNotMatch(shown, /heirloom .*(setup|import)|add a (fact|rule)|forget everything/i);
        assert.deepEqual(await texts(page, "[role=alert]"), [], shown);
        assert.equal((await texts(page, ".empty")).length, 1, shown);
      }
    });
  });

  it("let an owner erase in their own space, and in no other", async () => {
    const { token } = JSON.parse(
      heirloom.run(["--json", "token", "create", "ben", "--space", "ben", "--space", "team"]),
    );
    await at("forgotten?space=team", async (page) => {
      await signIn(page, token);
      assert.deepEqual(await texts(page, ".subject button"), ["Forget…"]);
      await page.goto(`${heirloom.url}/#/forgotten?space=ben`);
      await page.getByRole("button", { name: "Erase…" }).waitFor();
      await page.goto(`${heirloom.url}/#/facts?space=ben`);
      await follow(page, "number forty");
      await press(page, "Erase");
      await press(page, "Erase for good");
      await see(page, "Erased 1 memory");
    });
    assert.doesNotMatch(heirloom.run(["--space", "ben", "export"]), /forty/);
  });

  it("keep a draft through signing in again", async () => {
    const { id, token } = issue("write", "draft");
    await at("facts?space=draft", async (page) => {
      await signIn(page, token);
      await press(page, "Add a fact");
      await page.getByLabel("What to remember").fill("The glaze is cobalt");
      heirloom.run(["token", "revoke", id]);
      await press(page, "Save");
      await signIn(page, issue("write", "draft").token);
      await press(page, "Save");
      await page.getByRole("link", { name: "The glaze is cobalt" }).waitFor();
    });
  });

  for (const [access, buttons] of Object.entries({ read: [], write: ["Correct", "Pin", "Forget"] })) {
    it(`offer what ${access} access allows, until the token is revoked`, async () => {
      const { id, token } = issue(access);
      await at("facts", async (page) => {
        await page.getByLabel("Token").fill("heirloom_made_up");
        await press(page, "Sign in");
        await see(page, "The token is unknown or was revoked");
        await page.getByLabel("Token").fill(` ${token} `);
        await press(page, "Sign in");
        await follow(page, "pier nine");
        await see(page, "Details");
        assert.deepEqual(await texts(page, "dialog .actions button"), buttons);
        assert.deepEqual(await texts(page, ".sidebar option"), ["team"]);
        const kept = await page.evaluate(() => location.href + JSON.stringify(localStorage) + document.cookie);
        assert.ok(!kept.includes(token));

        await page.goto(`${heirloom.url}/#/facts?space=private`);
        await see(page, "This token has no read access");
        await settled(page);
        if (access === "read") heirloom.run(["token", "revoke", id]);
        await press(page, access === "read" ? "Refresh" : "Sign out");
        await see(page, access === "read" ? "Your token no longer works" : "Sign in to Heirloom");
        await page.waitForFunction(() => sessionStorage.length === 0);
      });
    });
  }
});
