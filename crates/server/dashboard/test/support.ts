// A real `heirloom ui` in a home folder of its own, and a real Chromium.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Replies } from "../src/api/types.js";
import { demoMessages } from "./demo.js";

function required(name: string): string {
  return process.env[name] || assert.fail(`${name} is not set; scripts/test-dashboard sets it`);
}

/** The settings for the real embedding model. Without them there is none. */
export const withModel = (): NodeJS.ProcessEnv => ({ HEIRLOOM_MODEL_DIR: required("HEIRLOOM_MODEL_DIR") });

export class Heirloom {
  readonly home = mkdtempSync(join(tmpdir(), "heirloom-dashboard-"));
  readonly env: NodeJS.ProcessEnv;
  url = "";
  private server?: ChildProcess;

  constructor(env: NodeJS.ProcessEnv = { HEIRLOOM_MODEL: "none" }) {
    // No test is timed, so hooks may take as long as a busy machine needs.
    this.env = { HOME: this.home, HEIRLOOM_HOOK_DEADLINE: "120s", ...env };
  }

  run(args: string[], input?: string, cwd = this.home): string {
    const options = { env: this.env, cwd, input, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync(required("HEIRLOOM_BIN"), args, options);
  }

  async start(args = ["ui", "--no-open"]): Promise<this> {
    const server = spawn(required("HEIRLOOM_BIN"), ["--json", ...args], {
      env: this.env,
      cwd: this.home,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    for await (const line of createInterface(server.stdout)) {
      this.url = new URL(JSON.parse(line).url).origin;
      return this;
    }
    assert.fail("the server did not start");
  }

  async call<K extends keyof Replies>(space: string, name: K, body?: object): Promise<Replies[K]>;
  async call(space: string, name: string, body?: object): Promise<unknown>;
  async call(space: string, name: string, body = {}): Promise<unknown> {
    const url = `${this.url}/v1/spaces/${encodeURIComponent(space)}/${name}`;
    const response = await fetch(url, { method: "POST", body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, text);
    return JSON.parse(text);
  }

  async fill(space: string, messages = demoMessages()): Promise<void> {
    await this.call(space, "messages", { messages });
    await this.call(space, "sleep");
  }

  async facts(space: string): Promise<string[]> {
    return (await this.call(space, "facts")).facts.map(({ text }) => text);
  }

  stop(): void {
    this.server?.kill("SIGKILL");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: required("CHROMIUM"), args: ["--disable-gpu"] });
}

export interface Visit {
  page: Page;
  /** Script errors, breaches of the policy, dialogs, and requests to anywhere else. */
  faults: string[];
}

export async function visit(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<Visit> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, locale: "en-GB", ...options });
  const [faults, { origin }] = [[] as string[], new URL(url)];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load")) faults.push(message.text());
  });
  if (process.env.DASHBOARD_FROM_DISK) await serveFromDisk(page, origin);
  await page.goto(url);
  return { page, faults };
}

/** For working on the page without building the binary again. The headers are still the server's. */
async function serveFromDisk(page: Page, origin: string): Promise<void> {
  await page.route(`${origin}/dashboard/**`, async (route) => {
    const path = new URL(route.request().url()).pathname.replace("/dashboard", "dist");
    await (existsSync(path) ? route.fulfill({ path }) : route.fallback());
  });
}

/** Waits until the view has all that it asked for. */
export async function settled(page: Page): Promise<void> {
  await page.locator("h1").waitFor();
  const frames = (): Promise<unknown> =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const busy = page.locator('[aria-busy="true"]');
  do {
    await busy.first().waitFor({ state: "detached" });
    await frames();
  } while (await busy.count());
}

export interface Suite {
  heirloom: Heirloom;
  /** Loads the page afresh at this route, runs `body`, and fails on any fault of the page. */
  at(route: string, body: (page: Page) => Promise<void>): Promise<void>;
}

/** A server and a tab for the tests of one `describe`. A new tab for each would double their time. */
export function suite(
  prepare?: (heirloom: Heirloom) => Promise<unknown>,
  args?: string[],
  heirloom = new Heirloom(),
): Suite {
  let browser: Browser;
  let tab: Visit;
  before(async () => {
    browser = await launch();
    await heirloom.start(args);
    await prepare?.(heirloom);
    tab = await visit(browser, `${heirloom.url}/`);
  });
  after(async () => {
    heirloom.stop();
    await browser.close();
  });
  return {
    heirloom,
    async at(route, body) {
      const { page, faults } = tab;
      await page.evaluate(() => {
        localStorage.clear();
        sessionStorage.clear();
      });
      // The last test's page could still note its place in the new address.
      await page.goto("about:blank");
      try {
        await page.goto(`${heirloom.url}/#/${route}`);
        await settled(page);
        await body(page);
      } finally {
        assert.deepEqual(faults.splice(0), []);
      }
    },
  };
}

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).last().click();

export const follow = (page: Page, name: string): Promise<void> => page.getByRole("link", { name }).first().click();

export const see = (page: Page, text: string | RegExp): Promise<void> => page.getByText(text).first().waitFor();

export async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await press(page, "Sign in");
  await page.getByRole("navigation", { name: "Views" }).waitFor();
}

/** The address of a view, for `at`. */
export const view = (name: string, params: Record<string, string>): string => `${name}?${new URLSearchParams(params)}`;

export async function texts(page: Page, selector: string): Promise<string[]> {
  await settled(page);
  return page.locator(selector).allTextContents();
}
