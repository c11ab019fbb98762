// Takes the picture in the README, of invented data. docs/dashboard.md says how to run it.
import { Heirloom, launch, settled, visit } from "../test/support.js";

const heirloom = await new Heirloom({ HEIRLOOM_MODEL_DIR: process.env.HEIRLOOM_MODEL_DIR }).start();
const browser = await launch();
try {
  await heirloom.fill("noor");
  for (const query of ["Who has the spare key?", "Where does Ines live?", "How long do we cache tide tables?"]) {
    await heirloom.call("noor", "recall", { query });
  }
  const { page } = await visit(browser, heirloom.url, {
    viewport: { width: 1280, height: 880 },
    deviceScaleFactor: 1.5,
  });
  await page.locator("canvas").waitFor();
  await settled(page);
  await page.screenshot({ path: "../../../docs/dashboard.png" });
} finally {
  heirloom.stop();
  await browser.close();
}
