import assert from "node:assert/strict";
import { test } from "node:test";
import { call, MemoryOff } from "../src/client.js";
import type { HostConfig, TurnContext } from "../src/host.js";
import { settingsFrom } from "../src/settings.js";
import { chat, Gateway, Home } from "./gateway.js";

const TOLD = "The spare key is under the quince tree.";
const ASKED = "spare key";
const links = { owner: ["signal:+1555"], ines: ["telegram:7", "slack:U7"] };

async function knows(gateway: Gateway, where: TurnContext): Promise<boolean[]> {
  return (await gateway.everyWay(where, ASKED)).map((answer) => answer.includes("quince"));
}

test("each kind of session has its space, or none", async (t) => {
  const settings = settingsFrom({ links, command: new Home(t).command, timeoutMs: 60_000 });
  const spaceOf = (where: TurnContext, config: HostConfig = {}): Promise<string | undefined> =>
    call<{ space: string }>(settings, config, where, { name: "stats" }).then(
      ({ space }) => space.replace("openclaw:main:", ""),
      (error: unknown) => void assert.ok(error instanceof MemoryOff, String(error)),
    );
  const cases: [TurnContext, string | undefined][] = [
    [chat("main"), "owner"],
    [chat("main", "signal:+1555"), "owner"],
    [chat("main", "telegram:8"), "direct:telegram:8"],
    [chat("main:thread:4", "slack:U8"), "direct:slack:u8"],
    [chat("direct:8", "telegram:8"), "direct:telegram:8"],
    [chat("telegram:work:direct:8", "telegram:8"), "direct:telegram:8"],
    [chat("telegram:direct:8"), "direct:telegram:8"],
    [chat("slack:direct:u7", "slack:U7"), "person:ines"],
    [chat("openai-user:kai"), "direct:openai:kai"],
    [chat("signal:group:Ab+/c=", "signal:+1555"), "group:signal:Ab+/c="],
    [chat("telegram:group:-5:topic:2", "telegram:8"), "group:telegram:-5"],
    [chat("matrix:channel:!r:example.org:thread:9"), "group:matrix:!r:example.org"],
    [chat("main", "telegram"), undefined],
    [chat("some-room", "signal:+1555"), undefined],
    [chat("dashboard:incognito-1"), undefined],
    [chat("subagent:1"), undefined],
    [chat("cron:1"), undefined],
    [{ sessionKey: "agent:main:main", senderId: "8" }, undefined],
    [{}, undefined],
  ];
  for (const [where, space] of cases) assert.equal(await spaceOf(where), space, JSON.stringify(where));
  assert.equal(
    await spaceOf(chat("main", "signal:+1555"), { bindings: [{ session: { groupScope: "main" } }] }),
    undefined,
  );
  assert.match((await spaceOf(chat("main", `irc:${"x".repeat(300)}`))) ?? "", /^openclaw:#[0-9a-f]{32}$/);
});

test("a direct chat is read by its person's accounts alone", async (t) => {
  const gateway = new Gateway(new Home(t), { links });
  await gateway.say(chat("main", "telegram:7"), TOLD);
  assert.deepEqual(await knows(gateway, chat("slack:direct:u7", "slack:U7")), [true, true, true]);
  for (const other of [
    chat("main", "telegram:8"),
    chat("main", "discord:7"),
    chat("main"),
    chat("main", "telegram:7", "second"),
    chat("telegram:group:-5", "telegram:7"),
  ]) {
    assert.deepEqual(await knows(gateway, other), [false, false, false], JSON.stringify(other));
  }
  assert.deepEqual(gateway.warnings, []);
});

test("a group shares its memory, and each member has their own profile", async (t) => {
  const gateway = new Gateway(new Home(t));
  const [ines, kai] = [chat("telegram:group:-5", "telegram:7"), chat("telegram:group:-5:topic:2", "telegram:8")];
  await gateway.say(ines, TOLD);
  assert.deepEqual(await knows(gateway, kai), [true, true, true]);
  assert.deepEqual(await knows(gateway, chat("telegram:group:-6", "telegram:7")), [false, false, false]);

  assert.match(await gateway.tool(ines, "memory_profile", { add: "I live in Tartu." }), /Tartu/);
  assert.equal(await gateway.slash(kai, "profile"), "Nothing found.");
});

test("what is true of the owner reaches their other agents, and no group", async (t) => {
  const home = new Home(t);
  const gateway = new Gateway(home, { links });
  await gateway.say(chat("main", "signal:+1555"), "I am allergic to walnuts.");
  const [fact] = JSON.parse(home.heirloom("facts")).facts;
  assert.match(fact.text, /walnuts/);
  assert.match(await gateway.recall(chat("main", undefined, "second"), "Plan a dinner."), /walnuts/);
  assert.match(await gateway.tool(chat("main"), "memory_get", { path: fact.id }), /walnuts/);

  const group = chat("signal:group:g", "signal:+1555");
  const answers = [
    ...(await gateway.everyWay(group, "allergic")),
    await gateway.slash(group, "profile"),
    await gateway.tool(group, "memory_profile", {}),
    await gateway.tool(group, "memory_get", { path: fact.id }),
  ];
  assert.doesNotMatch(answers.join(), /walnuts/);
  assert.match(await gateway.tool(group, "memory_store", { text: "I eat all.", replaces: fact.id }), /no memory/);
});

test("a turn that another session began has no memory, even through tools", async (t) => {
  const home = new Home(t);
  const gateway = new Gateway(home);
  await gateway.say(chat("main"), TOLD);
  const relayed = { ...chat("main"), inputProvenance: { kind: "inter_session" } };
  assert.equal(await gateway.recall(relayed, ASKED), "");
  assert.match(await gateway.tool(relayed, "memory_search", { query: ASKED }), /memory is off/);
  await gateway.say(chat("main"), "The spare key is lost.");
  assert.doesNotMatch(home.messages("openclaw:main:owner").join(), /lost/);
  assert.deepEqual(await knows(gateway, chat("main")), [true, true, true]);
});

test("a server does as the program does, within its token", async (t) => {
  const [host, client] = [new Home(t), new Home(t)];
  const made = host.heirloom("token", "create", "claw", "--access", "write", "--space", "openclaw:main:owner");
  const settings = { server: await host.serve(), token: JSON.parse(made).token, command: ["/none"] };
  const gateway = new Gateway(client, settings);
  await gateway.say(chat("earlier"), TOLD);
  assert.deepEqual(await knows(gateway, chat("main")), [true, true, true]);
  assert.deepEqual(gateway.warnings, []);
  assert.match(await gateway.slash(chat("main", "telegram:8"), "store Hello."), /has no \w+ access/);
});
