// Starts one browser and runs every check of checks/ in it, on the pages in the working folder.
// usage: [CHECKS=REGEX] node run.js chromium|firefox
import { readdirSync } from "node:fs";
import { Chromium } from "./chromium.js";
import { Firefox } from "./firefox.js";
import { DESKTOP, Page } from "./page.js";

const driver = new { chromium: Chromium, firefox: Firefox }[process.argv[2]]();
const page = new Page(driver),
  folder = new URL("checks/", import.meta.url),
  chosen = new RegExp(process.env.CHECKS ?? "");
let passed = 0,
  failed = 0;

process.on("SIGTERM", () => process.exit(1));
await driver.start();
await driver.resize(...DESKTOP);
for (const file of readdirSync(folder).sort()) {
  const { checks } = await import(new URL(file, folder));
  for (const [name, check] of Object.entries(checks).filter(([each]) => chosen.test(each))) {
    try {
      await check(page);
      await page.expectNoErrors();
      passed++;
    } catch (error) {
      const place = /checks\/\w+\.js:\d+/.exec(error.stack)?.[0] ?? file;
      console.log(`${place}: ${name}: ${error.message.replace(/\s+/g, " ").slice(0, 900)}`);
      failed++;
    }
  }
}
await driver.stop();
console.log(`${passed} checks passed, ${failed} failed`);
process.exitCode = failed || !passed ? 1 : 0;
