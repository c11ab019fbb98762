// The recommended loop, through a server: the profile once, `context` before each answer, and `record` after it.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { Client } from "heirloom-client";

type ChatMessage = { role: "system" | "user" | "assistant"; content: string };

const { env } = process;

async function complete(messages: ChatMessage[]): Promise<ChatMessage> {
  const response = await fetch(`${env.OPENAI_BASE_URL || "https://api.openai.com/v1"}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${env.OPENAI_API_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ model: env.OPENAI_MODEL || "gpt-4.1-mini", messages }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  const completion = (await response.json()) as { choices: [{ message: ChatMessage }] };
  return completion.choices[0].message;
}

const memory = new Client().space("example");
const thread = randomUUID();
const profile = await memory.profile();
const exclude = profile.facts.map((fact) => fact.id);
const history: ChatMessage[] = [];

for await (const prompt of createInterface({ input: process.stdin })) {
  if (!prompt.trim()) continue;
  const block = await memory.context(prompt, { thread, exclude });
  const system = ["Be helpful and brief.", profile.text, block.text].join("\n");
  history.push({ role: "user", content: prompt });
  const answer = await complete([{ role: "system", content: system }, ...history]);
  history.push(answer);
  console.log(answer.content);
  await memory.record(history, { thread });
}
