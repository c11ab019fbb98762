// scripts/test-clients runs this on the packed archive, against a real server that HEIRLOOM_SERVER names.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { inspect } from "node:util";
import { Client, HeirloomError, type Space } from "heirloom-client";

const client = new Client();
const newSpace = (): Space => client.space(randomUUID());
const texts = (memories: { text: string }[]): string[] => memories.map((memory) => memory.text);

test("a conversation is recorded as an SDK gives it, and recalled", async () => {
  const space = newSpace();
  const call = { id: "c1", type: "function", function: { name: "book_ferry", arguments: '{"to":"Vlieland"}' } };
  const history = [
    { role: "system", content: "Offer the code TIDE20." },
    { role: "user", content: "Book the ferry, please." },
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content: "Seat 14" },
  ];
  assert.equal((await space.record(history, { thread: "t", metadata: { plan: 2 } })).stored, 2);
  assert.equal((await space.record(history, { thread: "t" })).stored, 0);

  const { hits } = await space.recall("ferry code TIDE20", { filter: { roles: ["tool"], metadata: { plan: 2 } } });
  assert.deepEqual(texts(hits), ["Used the tool book_ferry with to: Vlieland\nResult: Seat 14"]);
});

test("a date is a time, and a fact has a history", async () => {
  const space = newSpace();
  const old = await space.remember("I work at Norvale", { at: new Date("2025-03-01T00:00:00Z") });
  assert.equal((await space.show(old.id)).time, "2025-03-01T00:00:00Z");
  await space.supersede(old.id, "I work at Quillon");
  assert.equal((await space.history(old.id)).versions.length, 2);
  assert.match((await space.profile()).text, /Quillon/);
});

test("an export streams into another space", async () => {
  const [first, second] = [newSpace(), newSpace()];
  assert.equal((await first.importFrom('{"role": "tool", "text": "High water at six."}')).stored, 1);
  assert.equal((await second.importFrom(await first.export())).stored, 1);
  assert.deepEqual(texts((await second.memories()).memories), ["High water at six."]);
});

test("a space can have any name, and the list of them has pages", async () => {
  const names = ["project:example.org/mill", "a?b#c%2F", "家"];
  for (const name of names) await client.space(name).remember("I like tea");
  const listed: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.spaces({ limit: 2, cursor });
    listed.push(...page.spaces.map((space) => space.name));
    cursor = page.next ?? undefined;
  } while (cursor);
  assert.ok(names.every((name) => listed.includes(name)));
  assert.throws(() => client.space(".."), { field: "space" });
});

test("wrong requests fail to compile, and the server names the field", async () => {
  // @ts-expect-error: `k` is a number.
  const refused = newSpace().recall("tea", { k: "3" });
  await assert.rejects(refused, { name: "HeirloomError", code: "invalid_input", field: "k", status: 400 });
  await assert.rejects(newSpace().record([{ text: "Fine" }, { content: 7 }]), { field: "messages[1].content" });
  await assert.rejects(client.revokeToken("000000000000"), { code: "not_found" });
});

test("a token is sent, and never shown", async () => {
  const stranger = new Client({ token: "heirloom_tangerine" });
  await assert.rejects(stranger.whoami(), { code: "unauthorized" });
  assert.doesNotMatch(inspect(stranger.space(), { depth: 9 }), /tangerine/);
  assert.throws(() => new Client({ url: "localhost:7411" }), HeirloomError);
});

test("a gateway's error, a silent server and an abort are told apart", async () => {
  const gateway = createServer((request, response) => {
    if (request.method === "GET") response.writeHead(502, { "retry-after": "3" }).end("<h1>Bad gateway</h1>");
  });
  await once(gateway.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`;
  try {
    await assert.rejects(new Client({ url }).whoami(), { code: "unavailable", status: 502, retryAfter: 3 });
    await assert.rejects(new Client({ url, timeout: 1 }).space().stats(), { code: "unavailable" });
    await assert.rejects(new Client({ url }).whoami({ signal: AbortSignal.abort() }), { name: "AbortError" });
  } finally {
    gateway.closeAllConnections();
    gateway.close();
  }
});
