import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { follow, press, see, settled, suite, texts } from "./support.js";

const VIEWS = [
  "Search",
  "Agent’s view",
  "Rules",
  "Last turns",
  "Shared",
  "Timeline",
  "Facts",
  "Review",
  "Graph",
  "Forgotten",
];

const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

describe("reading", () => {
  const { heirloom, at } = suite((heirloom) => heirloom.fill("noor"));

  it("counts what the space holds, and charts it", () =>
    at("overview", async (page) => {
      const { total, kinds } = await heirloom.call("noor", "stats");
      assert.deepEqual((await texts(page, ".figure")).map(Number), [total, kinds.episode, kinds.fact, 0]);
      const chart = page.getByRole("img", { name: `Messages: ${kinds.episode}. Facts: ${kinds.fact}.` });
      const isPainted = (canvas: HTMLCanvasElement): boolean | undefined =>
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
      await see(page, "All done");
      await page.waitForFunction(isPainted, (await chart.locator("canvas").elementHandle()) as never);
      await follow(page, "codex");
      await see(page, "Only with codex");
      assert.equal((await texts(page, ".thread small")).length, 3);
    }));

  it("shows a hook's failure", async () => {
    heirloom.run(["hook", "claude-code"], "this is no event");
    await at("overview", (page) => see(page, "Some have failed"));
  });

  it("searches from the keyboard, explains each rank, and strengthens nothing", () =>
    at("facts", async (page) => {
      await page.keyboard.press("/");
      await page.locator("#query:focus").waitFor();
      await page.keyboard.type("who has the spare key?\n");
      await see(page, "Why no. 1");
      const query = { query: "who has the spare key?", k: 20, peek: true, explain: true };
      const { hits } = await heirloom.call("noor", "recall", query);
      assert.match(hits[0]?.text ?? "", /Joost/);
      assert.deepEqual(
        await texts(page, ".row .said"),
        hits.map(({ text }) => text),
      );
      const points = hits[0]?.explanation?.reduce((sum, { value, weight }) => sum + value * weight, 0) ?? Number.NaN;
      assert.ok(Math.abs(Number((await texts(page, "tfoot .points"))[0]) - points) < 0.011);

      const link = page.getByRole("link", { name: "Details" }).first();
      await link.press("Enter");
      await see(page, "Forgetting curve");
      await page.keyboard.press("Escape");
      await link.and(page.locator(":focus")).waitFor();
      assert.equal((await heirloom.call("noor", "stats")).strength.all.recalls, 0);
    }));

  it("asks again when the same is asked again", async () => {
    await heirloom.call("again", "remember", { text: "The kiln is in the shed" });
    const cases = [
      { route: "search?space=again&q=ferry", button: "Search", text: "The ferry leaves from pier nine" },
      {
        route: "preview?space=again&prompt=Who+has+the+spare+key%3F",
        button: "Preview",
        text: "Joost has the spare key",
      },
    ];
    for (const { route, button, text } of cases) {
      await at(route, async (page) => {
        await heirloom.call("again", "remember", { text });
        await press(page, button);
        await see(page, text);
      });
    }
  });

  it("names the space in every address, so that a bookmark stays with it", async () => {
    let bookmark = "";
    await at("facts", async (page) => {
      bookmark = page.url();
      const links = await page.locator("a[href]").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
      for (const address of [bookmark, ...links]) assert.match(address ?? "", /[?&]space=noor\b/);
    });
    const messages = Array.from({ length: 200 }, (_, n) => ({ text: `Barrel ${n}` }));
    await heirloom.call("larger", "messages", { messages });
    await at(bookmark.split("#/")[1] ?? "", async (page) => {
      assert.equal(await page.getByLabel("Space").inputValue(), "noor");
    });
    await heirloom.call("larger", "erase", { all: true });
  });

  it("shows a conversation in order, and leads from a fact to its source and its history", () =>
    at("timeline", async (page) => {
      await page.getByRole("navigation", { name: "Conversations" }).getByText("I moved to Rotterdam").click();
      await see(page, "Welcome to Rotterdam");
      const said = await texts(page, ".turn:not(.learned) .said");
      assert.deepEqual(
        said.map((text) => text.split(" ")[0]),
        ["I", "Welcome", "Yes.", "Start"],
      );
      await page.locator(".learned .said").first().click();
      await see(page, "Updates an earlier fact");
      assert.match((await texts(page, "dialog .rows .said")).join(), /The boxes are everywhere/);
      assert.match((await texts(page, ".chain li"))[0] ?? "", /Utrecht.*Replaced/);
    }));

  it("shows what held on a chosen day", () =>
    at("facts", async (page) => {
      const homes = async (): Promise<string[]> =>
        (await texts(page, ".row .said")).flatMap((text) => /\bI (?:live in|moved to) (\w+)/.exec(text)?.[1] ?? []);
      assert.deepEqual(await homes(), ["Rotterdam"]);
      await page.getByLabel("As of").fill(daysAgo(100));
      await see(page, "As things stood on");
      assert.deepEqual(await homes(), ["Utrecht"]);
      await page.getByRole("slider").press("End");
      await see(page, "As things stand");
      assert.deepEqual(await homes(), ["Rotterdam"]);
      await page.getByLabel("As of").fill(daysAgo(400));
      await see(page, "No fact held on");
    }));

  it("pages through more than fits, without a gap or a repeat", async () => {
    const messages = Array.from({ length: 70 }, (_, n) => ({ text: `Crate ${n}`, thread: `t${n}` }));
    await heirloom.call("many", "messages", { messages });
    await at("timeline?space=many", async (page) => {
      for (const last of [10, 0]) {
        await press(page, "Earlier conversations");
        await page.getByRole("navigation").getByText(`Crate ${last}`, { exact: true }).waitFor();
      }
      assert.deepEqual(await texts(page, ".loaded .thread span"), messages.map(({ text }) => text).reverse());
    });
  });

  it("walks the graph by its picture", () =>
    at("graph?space=noor&entity=Ines", async (page) => {
      assert.match((await texts(page, ".finder li")).join(), /Ines lives in Ghent/);
      await page.locator(".picture canvas").first().waitFor();
      // Cytoscape keeps its instance on the element.
      type Drawn = { _cyreg: { cy: import("cytoscape").Core } };
      const picture = page.locator(".picture [role=img]");
      const position = await picture.evaluate((element) =>
        (element as unknown as Drawn)._cyreg.cy.nodes('[name = "Ghent"]')[0]?.renderedPosition(),
      );
      await picture.click({ position });
      await page.getByRole("heading", { name: "Ghent" }).waitFor();
    }));

  it("draws a part of a graph of thousands, and finds the rest by name", async () => {
    const edge = (subject: string, object: string): object => ({
      number: 0,
      subject,
      predicate: "knows",
      object,
      status: "current",
    });
    const edges = Array.from({ length: 5000 }, (_, n) => ({ ...edge(`Guest ${n}`, `Host ${n % 200}`), number: n }));
    const names = [...edges.keys()].flatMap((n) => (n < 200 ? [`Guest ${n}`, `Host ${n}`] : [`Guest ${n}`]));
    await at("review", async (page) => {
      // Storing so many would take most of this suite's time. tools/speed.ts does.
      const json = { edges, entities: names.map((name) => ({ name, aliases: [] })), truncated: false };
      await page.route("**/graph", (route) => route.fulfill({ json }), { times: 1 });
      await follow(page, "Graph");
      await see(page, /\d\d of 5,200 entities/);
      await page.getByLabel("Find an entity").fill("guest 4999");
      assert.deepEqual(await texts(page, ".finder li a"), ["Guest 4999"]);
    });
  });

  it("says what to do when a space is empty, a memory is gone or the server is", () =>
    at("overview?space=new", async (page) => {
      await see(page, "heirloom --space new import chat.jsonl");
      for (const view of VIEWS) {
        await page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: view }).click();
        await page.getByRole("heading", { name: view, level: 1 }).waitFor();
        assert.equal((await texts(page, ".empty:not(.failed)")).length, 1, view);
        assert.deepEqual(await texts(page, ".empty .space"), ["new"], view);
      }
      await page.route("**/v1/**", (route) => route.abort());
      await page.getByLabel("Space").selectOption("noor");
      await see(page, "The server does not answer");
      await page.unroute("**/v1/**");
      await press(page, "Try again");
      await see(page, "Nothing is forgotten");
      await page.goto(`${heirloom.url}/#/facts?space=noor&memory=abcdef123456`);
      await settled(page);
      await see(page, "This memory is not here");
    }));
});
