/** Takes the README's picture, while `python web/build.py --serve` runs: npm run picture [ADDRESS] */
import { chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/browser";

const ADDRESS = process.argv[2] ?? "http://localhost:8000/";
const TABLE = { roll: "(n)d10kh2 + bonus >= tn", rows: "n", columns: "tn", "range.n": "2..5", "range.tn": "12..22" };

const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(`${ADDRESS}#1/odds?${new URLSearchParams(TABLE)}`);
await page.getByRole("table").waitFor();
await page.getByRole("textbox", { name: "Roll", exact: true }).press("End");
await page.screenshot({ path: "../docs/page.png" });
await browser.close();
