// Takes the pictures in the docs, of invented data. docs/dashboard.md says how to run it.
import { Chat, Project } from "../test/agent.js";
import { follow, Heirloom, launch, press, settled, view, visit, withModel } from "../test/support.js";

const heirloom = await new Heirloom(withModel()).start();
const browser = await launch();
try {
  await heirloom.fill("noor");
  for (const query of ["Who has the spare key?", "Where does Ines live?", "How long do we cache tide tables?"]) {
    await heirloom.call("noor", "recall", { query });
  }
  const project = new Project(heirloom, "tides");
  new Chat(project).turn(
    "Why is the tile server so slow at zoom 14?",
    "Each request opens its own database connection. A pool removes most of the wait.",
  );
  const chat = new Chat(project);
  chat.turn("Always use pnpm, never npm.", "Understood.");
  chat.turn(
    "I am allergic to walnuts. Draft the menu for the launch party.",
    "No walnuts, then. I suggest a mushroom pie.",
  );

  const { page } = await visit(browser, `${heirloom.url}/#/overview?space=noor`, {
    viewport: { width: 1280, height: 880 },
    deviceScaleFactor: 1.5,
  });
  async function take(name: string): Promise<void> {
    await settled(page);
    await page.screenshot({ path: `../../../docs/${name}.png` });
  }
  await page.locator("canvas").waitFor();
  await take("dashboard");

  const prompt = "Why was the tile server slow?";
  await page.goto(`${heirloom.url}/#/${view("preview", { space: project.space, prompt })}`);
  await page.locator("pre").first().waitFor();
  await take("dashboard-agent");

  await page.goto(`${heirloom.url}/#/facts?space=default`);
  await follow(page, "walnuts");
  await press(page, "Forget");
  await page.locator(".forms").waitFor();
  await take("dashboard-forget");
} finally {
  heirloom.stop();
  await browser.close();
}
