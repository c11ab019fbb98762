// A change in the dashboard reaches every form of a statement, and so what the hooks give afterwards.
import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";
import type { Page } from "playwright-core";
import { Chat, Project } from "./agent.js";
import { follow, press, see, suite, texts, view } from "./support.js";

const QUESTION = "What did I say about the picnic, and what am I allergic to?";

describe("a personal fact that was said in a project", () => {
  const { heirloom, at } = suite();
  const project = new Project(heirloom, "wheel");
  const given = (): string => project.given(QUESTION).join("\n");
  const stored = (): string =>
    ["default", project.space].map((space) => heirloom.run(["--space", space, "export"])).join();

  beforeEach(async () => {
    for (const space of ["default", project.space]) await heirloom.call(space, "erase", { all: true });
    const chat = new Chat(project);
    chat.turn("I am allergic to sesame. Plan the picnic by the weir.", "No sesame, then. Bring bread and a blanket.");
    assert.match(given(), /allergic to sesame/);
  });

  const onFact = (body: (page: Page) => Promise<void>): Promise<void> =>
    at("facts?space=default", async (page) => {
      await follow(page, "sesame");
      await body(page);
    });

  async function assertFormsAreShown(page: Page): Promise<void> {
    await page.locator(".forms").waitFor();
    const forms = (await texts(page, ".forms .row")).join("\n");
    assert.match(forms, /I am allergic to sesame\.Message.*only these words.*in project:/);
    assert.match(forms, /No sesame, then\.Assistant’s reply/);
    assert.match(forms, /Digest/);
    assert.doesNotMatch(forms, /picnic|blanket/);
  }

  it("shows its message, and leads to that in the project's conversation", () =>
    onFact(async (page) => {
      await see(page, "It was found in a message");
      await see(page, "Plan the picnic by the weir");
      await follow(page, "Show in the conversation");
      await page.locator(".hit", { hasText: "Plan the picnic" }).waitFor();
      assert.equal(await page.getByLabel("Space").inputValue(), project.space);
      await page.locator(".learned", { hasText: "Personal" }).getByRole("link").click();
      await page.locator(".large", { hasText: "I am allergic to sesame" }).waitFor();
    }));

  it("is corrected in every form", () =>
    onFact(async (page) => {
      await press(page, "Correct");
      await assertFormsAreShown(page);
      await page.getByLabel("What holds instead").fill("I am allergic to mustard.");
      await press(page, "Save");
      await see(page, "Corrected.");
      assert.match(given(), /allergic to mustard/);
      for (const line of given().split("\n")) {
        if (line.includes("sesame")) assert.match(line, /replaced/);
      }
    }));

  it("is forgotten in every form, and comes back with Undo", () =>
    onFact(async (page) => {
      await press(page, "Forget");
      await assertFormsAreShown(page);
      const shown = await page.locator(".forms .row").count();
      await press(page, "Forget");
      await see(page, `Forgot ${shown} memories`);
      await see(page, `That includes memories in ${project.space}`);
      assert.doesNotMatch(given(), /sesame/);
      assert.match(given(), /picnic/);
      await press(page, "Undo");
      await see(page, `Restored ${shown} memories`);
      assert.match(given(), /allergic to sesame/);
    }));

  it("is erased in every form, and the rest of its message stays", () =>
    onFact(async (page) => {
      await press(page, "Erase");
      await assertFormsAreShown(page);
      assert.equal(await page.getByRole("dialog").getByRole("checkbox").count(), 0);
      const shown = await page.locator(".forms .row").count();
      await press(page, "Erase for good");
      await see(page, `Erased ${shown} memories`);
      assert.doesNotMatch(given() + stored(), /sesame/);
      assert.match(stored(), /Plan the picnic/);
    }));

  it("is forgotten by subject from the project, which then lists only the forgotten words", () =>
    at(view("forgotten", { space: project.space }), async (page) => {
      await page.getByLabel("Forget everything about").fill("harpsichord");
      await press(page, "Forget…");
      await see(page, "Nothing has these words");
      assert.ok(await page.getByRole("button", { name: "Forget", exact: true }).isDisabled());
      await press(page, "Cancel");
      await page.getByLabel("Forget everything about").fill("sesame");
      await press(page, "Forget…");
      await see(page, "in default");
      await press(page, "Forget");
      await see(page, /Forgot \d memories/);
      assert.doesNotMatch(given(), /sesame/);
      await page.getByRole("link", { name: "I am allergic to sesame.", exact: true }).first().waitFor();
      assert.doesNotMatch((await texts(page, "main .row")).join(), /picnic/);
    }));

  it("is erased by subject, with the related memories that are ticked", async () => {
    const messages = ["Rowan is my ex.", "Rowan still has the ladder."].map((text) => ({ text, thread: text }));
    await heirloom.fill("default", messages);
    await at("forgotten?space=default", async (page) => {
      await page.getByLabel("Forget everything about").fill("my ex");
      await press(page, "Erase…");
      await page
        .getByRole("checkbox", { name: /ladder/ })
        .first()
        .check();
      await page.getByRole("list", { name: "What would go" }).getByText("ladder").first().waitFor();
      await press(page, "Erase for good");
      await see(page, /Erased \d memories/);
      assert.doesNotMatch(stored(), /Rowan/);
      assert.match(given(), /sesame/);
    });
  });

  it("is reviewed in every form, and Undo gives both back", async () => {
    new Chat(project).turn("I live in Ghent. Find me a vet.", "There are four vets in Ghent.");
    new Chat(project).turn("I guess I live in Porto now. Find me a baker.", "Porto has many.");
    const homes = (): string => project.given("Where do I live? Which vet and baker did we find?").join("\n");
    await at(view("review", { space: project.space }), async (page) => {
      await follow(page, "Your personal space has 1 pair to review");
      await page.locator(".pair .forms").nth(1).waitFor();
      assert.match((await texts(page, ".pair .forms"))[1] ?? "", /Porto.*Message.*in project:/);
      await press(page, "Keep the earlier");
      await see(page, /Porto.*is forgotten/);
      assert.doesNotMatch(homes(), /Porto/);
      await press(page, "Undo");
      await see(page, "The pair is up for review again");
      assert.match(homes(), /Porto/);

      await press(page, "Keep the later");
      await see(page, /Ghent.*is replaced/);
      const ghent = (): string[] =>
        homes()
          .split("\n")
          .filter((line) => line.includes("live in Ghent") && !line.includes("replaced"));
      assert.deepEqual(ghent(), []);
      await press(page, "Undo");
      await see(page, "The pair is up for review again");
      assert.notDeepEqual(ghent(), []);
    });
  });
});
