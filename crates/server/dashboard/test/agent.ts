// A project, and conversations in it that go through the real hooks.
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Heirloom } from "./support.js";

export class Project {
  readonly folder: string;
  readonly space: string;

  constructor(
    readonly heirloom: Heirloom,
    name: string,
  ) {
    this.folder = join(heirloom.home, name);
    this.space = `project:git.example.org/mill/${name}`;
    mkdirSync(join(this.folder, ".git"), { recursive: true });
    this.write(".git/config", `[remote "origin"]\n\turl = https://git.example.org/mill/${name}.git\n`);
  }

  write(file: string, text: string): void {
    writeFileSync(join(this.folder, file), text);
  }

  /** What a new conversation is given: at its start, and with a first prompt. That prompt is not stored. */
  given(prompt: string): [string, string] {
    this.heirloom.run(["pause"]);
    const chat = new Chat(this);
    const given: [string, string] = [chat.start(), chat.ask(prompt)];
    this.heirloom.run(["resume"]);
    return given;
  }
}

export class Chat {
  readonly id = randomUUID();
  private readonly transcript: string;
  private turnId = "";

  constructor(
    private readonly project: Project,
    private readonly flags: string[] = [],
  ) {
    this.transcript = join(project.heirloom.home, `${this.id}.jsonl`);
    writeFileSync(this.transcript, "");
  }

  start(): string {
    return this.send("SessionStart", { source: "startup" });
  }

  ask(prompt: string): string {
    this.turnId = randomUUID();
    return this.send("UserPromptSubmit", { prompt });
  }

  /** Returns what the prompt was given. */
  turn(prompt: string, reply: string): string {
    const given = this.ask(prompt);
    this.send("Stop", { last_assistant_message: reply });
    return given;
  }

  /** The host names the conversation. The next turn's end reads that. */
  setTitle(title: string): void {
    appendFileSync(this.transcript, `${JSON.stringify({ type: "ai-title", aiTitle: title, sessionId: this.id })}\n`);
  }

  private send(name: string, fields: object): string {
    const { heirloom, folder } = this.project;
    const event = {
      hook_event_name: name,
      session_id: this.id,
      prompt_id: this.turnId,
      cwd: folder,
      transcript_path: this.transcript,
      ...fields,
    };
    const answer = heirloom.run([...this.flags, "hook", "claude-code"], JSON.stringify(event), folder);
    return answer.trim() ? JSON.parse(answer).hookSpecificOutput.additionalContext : "";
  }
}
