// A chat loop with memory. Routes, requests and replies are checked against the server's own OpenAPI document.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import createClient from "openapi-fetch";
import type { paths } from "./heirloom.js";

type ChatMessage = { role: "system" | "user" | "assistant"; content: string };

const { env } = process;
const heirloom = createClient<paths>({
  baseUrl: env.HEIRLOOM_SERVER || "http://127.0.0.1:7411",
  headers: env.HEIRLOOM_TOKEN ? { authorization: `Bearer ${env.HEIRLOOM_TOKEN}` } : {},
});
const params = { path: { space: "example" } };
const thread = randomUUID();

async function complete(messages: ChatMessage[]): Promise<string> {
  const response = await fetch(`${env.OPENAI_BASE_URL || "https://api.openai.com/v1"}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${env.OPENAI_API_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ model: env.OPENAI_MODEL || "gpt-4.1-mini", messages }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  const completion = (await response.json()) as { choices: { message: ChatMessage }[] };
  return completion.choices[0]?.message.content ?? "";
}

const history: ChatMessage[] = [];
for await (const prompt of createInterface({ input: process.stdin })) {
  if (!prompt.trim()) continue;
  const block = await heirloom.POST("/v1/spaces/{space}/context", { params, body: { prompt, thread } });
  if (block.error) throw new Error(block.error.error.message);

  history.push({ role: "user", content: prompt });
  const answer = await complete([{ role: "system", content: `Be helpful and brief.\n${block.data.text}` }, ...history]);
  history.push({ role: "assistant", content: answer });
  console.log(answer);

  const messages = history.slice(-2).map(({ role, content }) => ({ id: randomUUID(), thread, role, text: content }));
  const recorded = await heirloom.POST("/v1/spaces/{space}/messages", { params, body: { messages } });
  if (recorded.error) throw new Error(recorded.error.error.message);
}
