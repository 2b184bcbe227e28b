/** Times the page in new browsers, while `python web/build.py --serve` runs: npm run speed [ADDRESS] */
import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser";

const ADDRESS = process.argv[2] ?? "http://localhost:8000/";
const VISITS = 5;
const ROLLS = ["2d6 + 1 >= 8", "d20", "4d6kl3", "2d20kh1 + 5", "5d10cs>=8", "d6!", "3d8 - d4", "d%", "7d10kh3 >= 25"];
const ANSWER = '.answer[aria-busy="false"] > .shown:not(.stale)';

const times: Record<string, number[]> = {};

function record(what: string, milliseconds: number): void {
  times[what] = [...(times[what] ?? []), milliseconds];
}

async function timed(page: Page, what: string, link: string, sign: string): Promise<void> {
  const start = performance.now();
  await page.goto(ADDRESS + link);
  await page.locator(`${ANSWER} ${sign}`).first().waitFor();
  record(what, performance.now() - start);
}

/** By the page's own clock, from the keystroke until the frame that shows the answer has been painted. */
async function typed(page: Page, roll: string): Promise<number> {
  await page.keyboard.press("ControlOrMeta+a");
  return page.evaluate(
    async ({ roll, answer }) => {
      const start = performance.now();
      document.execCommand("insertText", false, roll);
      while (document.querySelector(`${answer} h2`)?.textContent?.trim() !== roll) {
        await new Promise(requestAnimationFrame);
      }
      await new Promise((painted) => setTimeout(painted));
      return performance.now() - start;
    },
    { roll, answer: ANSWER },
  );
}

for (let visit = 0; visit < VISITS; visit++) {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await timed(page, "First answer", "#1/odds?roll=3d6", "table");
  for (const roll of ROLLS) record("Later small answers", await typed(page, roll));
  await timed(page, "First card", "#1/cards?sheet=house-rule", 'img[alt^="House"]');
  await timed(page, "Next card", "#1/cards?sheet=celestial-card", 'img[alt^="Celestial"]');
  await timed(page, "First formula", "#1/cite?roll=mean((n)d6)&style=formula", "h2");
  await browser.close();
}

console.log("| Wait | Median | Longest |\n| :-- | --: | --: |");
for (const [what, all] of Object.entries(times)) {
  const sorted = all.toSorted((a, b) => a - b).map(Math.round);
  console.log(`| ${what} | ${sorted[sorted.length >> 1]} ms | ${sorted.at(-1)} ms |`);
}
