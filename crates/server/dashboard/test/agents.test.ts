import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { Chat, Project } from "./agent.js";
import { follow, Heirloom, press, see, suite, texts, view } from "./support.js";

describe("what agents are given", () => {
  const { heirloom, at } = suite(async () => {
    const chat = new Chat(project);
    chat.turn("Always use pnpm, never npm.", "Understood.");
    chat.turn("I live in Ghent.", "Noted.");
    await heirloom.call(project.space, "messages", {
      messages: [
        { text: "Where is the staging gate code?", thread: "earlier" },
        { text: "The staging gate code is kept by Joost in the harbour office.", role: "assistant", thread: "earlier" },
      ],
    });
    heirloom.run(["rules", "add", "--everywhere", "Answer in short sentences."], undefined, project.folder);
  });
  const project = new Project(heirloom, "wheel");
  const { space } = project;
  const QUESTION = "Who did you say keeps the staging gate code?";

  it("previews the project and the personal space together, word for word as the hooks give them", () =>
    at(view("preview", { space }), async (page) => {
      await page.getByLabel("Prompt").fill(QUESTION);
      await press(page, "Preview");
      await see(page, "Given with this prompt");
      const blocks = await texts(page, "pre");
      const chat = new Chat(project);
      const start = chat.start();
      assert.deepEqual(blocks, [chat.turn(QUESTION, "I will look."), start]);
      assert.match(start, /pnpm.*Ghent/s);
      await follow(page, "I live in Ghent");
      await page.getByRole("dialog").locator(".space", { hasText: "default" }).waitFor();
    }));

  it("says why a prompt is given nothing", () =>
    at(view("preview", { space, prompt: "ok, go ahead" }), async (page) => {
      await see(page, "This prompt adds nothing");
      await see(page, /The prompt is a/);
    }));

  it("lists the rules, and says which the host's own files overrule", async () => {
    project.write("CLAUDE.md", "Always use npm, never pnpm.\n");
    await at(view("rules", { space }), async (page) => {
      assert.deepEqual(await texts(page, "main h2"), ["For this project", "For all projects"]);
      await see(page, "Not given to Claude Code");
      assert.doesNotMatch(project.given("ok")[0], /rules and decisions, for this project/);
      await follow(page, "Agent’s view");
      await see(page, "Given when a conversation starts");
      assert.doesNotMatch((await texts(page, "pre")).join(), /rules and decisions, for this project/);
    });
    rmSync(join(project.folder, "CLAUDE.md"));
  });

  it("adds and rewords rules, which stay rules whatever their words", () =>
    at(view("rules", { space }), async (page) => {
      await press(page, "Add a rule");
      await page.getByLabel("The rule").fill("Tide tables are sacred.");
      await press(page, "Save");
      await see(page, "2 rules");
      await follow(page, "pnpm");
      await press(page, "Correct");
      await page.getByLabel("What holds instead").fill("Bun these days.");
      await press(page, "Save");
      await see(page, "Corrected.");
      const rules = /for this project:\n((?:- .*\n)+)/.exec(project.given("ok")[0])?.[1] ?? "";
      assert.match(rules, /Bun these days.*\n.*Tide tables are sacred/);
      assert.doesNotMatch(rules, /pnpm/);
    }));

  it("shows the real last turns with what each was given, but no word that was erased since", async () => {
    const chat = new Chat(project);
    chat.start();
    assert.match(chat.turn(`${QUESTION} I work at Norvale.`, "I will ask him."), /Joost/);
    await at(view("turns", { space }), async (page) => {
      const [last, start] = await texts(page, ".agent-turn");
      assert.match(last ?? "", /Who did you say.*Given \d memor.*Joost.*Learned.*Norvale.*Personal/s);
      assert.match(last ?? "", /Given with (its answer|the request that it answers)/);
      assert.match(start ?? "", /A conversation starts.*Ghent/s);
      await page.locator(".agent-turn").first().getByRole("link", { name: "harbour office" }).first().click();
      await press(page, "Erase");
      await press(page, "Erase for good");
      await see(page, "A memory that was erased or moved since");
      assert.doesNotMatch((await texts(page, "main")).join(), /Joost/);
      await follow(page, "I work at Norvale");
      await page.locator(".hit", { hasText: QUESTION }).waitFor();
    });
    await at(view("turns", { space: new Project(heirloom, "other").space }), (page) => see(page, "No turns lately"));
  });
});

describe("what has been shared", () => {
  const team = new Heirloom();
  const heirloom = new Heirloom();
  const project = new Project(heirloom, "wheel");
  let token = "";
  before(async () => {
    token = JSON.parse(
      team.run(["--json", "token", "create", "oda", "--access", "admin", "--space", project.space]),
    ).token;
    await team.start(["serve", "--listen", "127.0.0.1:0"]);
    Object.assign(heirloom.env, { HEIRLOOM_TEAM_SERVER: team.url, HEIRLOOM_TOKEN: token });
  });
  after(() => team.stop());
  const { at } = suite(undefined, undefined, heirloom);
  const onServer = (): string => team.run(["--space", project.space, "facts"]);

  it("is listed, and is taken back from the team by forgetting or erasing it here", async () => {
    const chat = new Chat(project);
    chat.turn("We decided to use PostgreSQL for the tile cache.", "Understood.");
    chat.turn("I live in Ghent.", "Noted.");
    const given = (): string => new Chat(project).start();
    await at(view("shared", { space: project.space }), async (page) => {
      assert.deepEqual(await texts(page, ".row .said"), ["We decided to use PostgreSQL for the tile cache"]);
      await see(page, team.url);
      await follow(page, "PostgreSQL");
      await press(page, "Forget");
      await see(page, "This hides");
      await press(page, "Forget");
      await see(page, "Your team can see nothing from here");
      assert.doesNotMatch(onServer() + given(), /PostgreSQL/);
      await press(page, "Undo");
      await see(page, "Your team can see 1 memory");
      await press(page, "Erase");
      await press(page, "Erase for good");
      await see(page, /Erased \d memories/);
      assert.doesNotMatch(team.run(["--space", project.space, "export"]) + given(), /PostgreSQL/);
    });
    await at("shared?space=default", (page) => see(page, "This space is not shared"));
  });

  it("does not bring a corrected fact back, until that holds again", async () => {
    new Chat(project).turn("We decided to use Redis for the session cache.", "Understood.");
    const asTrue = (): string[] => new Chat(project).start().match(/^- .*user: .*Redis.*$/gm) ?? [];
    await at(view("shared", { space: project.space }), async (page) => {
      await follow(page, "Redis");
      await press(page, "Correct");
      await page.getByLabel("What holds instead").fill("Logins are kept in plain files.");
      await press(page, "Save");
      await see(page, "Corrected.");
      assert.deepEqual(asTrue(), []);
      assert.doesNotMatch(onServer(), /Redis/);
      await page.locator(".large", { hasText: "plain files" }).waitFor();
      await page.locator(".chain").getByRole("link", { name: "Redis" }).click();
      await press(page, "It still holds");
      await see(page, "It holds again");
      assert.equal(asTrue().length, 1);
      assert.match(onServer(), /Redis/);
    });
  });
});
