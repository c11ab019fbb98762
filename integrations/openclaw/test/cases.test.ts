/** The import of past chats is tested with the same cases, so that it puts a turn where the plugin does. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { audienceOf } from "../src/audience.js";
import { settingsFrom } from "../src/settings.js";
import { usersWords } from "../src/speech.js";

const { links, audiences, prompts } = JSON.parse(readFileSync("test/cases.json", "utf8"));

test("each origin has its audience", () => {
  for (const { session, channel, sender, space, speaker } of audiences) {
    const audience = audienceOf({ sessionKey: session, channel, senderId: sender }, settingsFrom({ links }), {});
    const found = typeof audience === "string" ? undefined : audience;
    assert.deepEqual([found?.space, found?.speaker], [space, speaker], session);
  }
});

test("only the person's own words are left of a prompt", () => {
  for (const { prompt, words } of prompts) assert.equal(usersWords(prompt), words);
});
