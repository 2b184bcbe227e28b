import specimens from "./specimens/1.json" with { type: "json" };
import { expect, test, type Visit } from "./support/visit";

/** For a test of the page alone, which then need not wait for Python, or compete with it. */
function withoutEngine(visit: Visit): void {
  visit.host.broken = /pyodide/;
}

async function storing(visit: Visit, stored: Record<string, string>): Promise<void> {
  await visit.open("icon.svg");
  await visit.page.evaluate((items) => void Object.assign(localStorage, items), stored);
}

test("a link shows someone else the same thing", async ({ visit, newcomer }) => {
  await visit.odds("d4");
  await visit.box().fill("2d6 + bonus >= 8");
  await visit.box("Value of bonus").fill("1");
  await visit.page.getByLabel("Figures").selectOption("One in");
  await expect(visit.figure).toHaveText("1 in 1.71");
  await newcomer.open(new URL(await visit.copied("link")).hash);
  await expect(newcomer.figure).toHaveText("1 in 1.71");
});

test("Back and Forward go through the steps", async ({ visit, visit: { page } }) => {
  await visit.odds("3d6x");
  await visit.button(/^3d6!/).click();
  await visit.link("Verify").click();
  await page.goBack();
  await expect(visit.figure).toHaveText("12.60");
  await page.goBack();
  await expect(visit.box()).toHaveText("3d6x");
  await page.goForward();
  await expect(visit.box()).toHaveText("3d6!");
});

test("work and the log survive a reload, and a visit with no link", async ({ newcomer: visit }) => {
  withoutEngine(visit);
  await visit.open("#1/verify");
  await visit.page.getByLabel("Log", { exact: true }).fill("1 2 3");
  await visit.link("Odds").click();
  await visit.box().fill("7d4");
  await expect(visit.page).toHaveURL(/7d4/); // the editor reads its text at the next frame
  await visit.page.reload();
  await expect(visit.box()).toHaveText("7d4");
  await visit.open("icon.svg");
  await visit.open();
  await expect(visit.box()).toHaveText("7d4");
  await visit.link("Verify").click();
  await expect(visit.page.getByLabel("Log", { exact: true })).toHaveValue("1 2 3");
});

test("stored work of version 1 opens, and someone's link does not destroy it", async ({ newcomer: visit }) => {
  withoutEngine(visit);
  await storing(visit, specimens.stored);
  await visit.odds("d100");
  await visit.open("icon.svg");
  await visit.open();
  await expect(visit.box()).toHaveText("3d8");

  await visit.odds("d100");
  await visit.box().fill("d100 + 1");
  await expect(visit.page).toHaveURL(/%2B/);
  await visit.page.reload();
  await visit.page.getByText("Your earlier work is kept").click();
  await expect(visit.link("5d4")).toBeVisible();
  await visit.link("3d8").click();
  await expect(visit.box()).toHaveText("3d8");
  await visit.link("Cite").click();
  await expect(visit.box("Figure to cite")).toHaveText("d20 > 5");
});

test("a damaged or newer link gets a message, and leaves the work", async ({ newcomer: visit }) => {
  withoutEngine(visit);
  await storing(visit, specimens.stored);
  await visit.open("#1/odds?roll=2d6%2");
  await expect(visit.page.getByText("This link is damaged")).toBeVisible();
  await visit.open("#2/odds?roll=2d6");
  await expect(visit.page.getByText("This link is from a newer exactdice")).toBeVisible();
  await expect(visit.box()).toHaveText("3d8");
});

test("stored work that cannot be read is set aside, not lost", async ({ newcomer: visit }) => {
  withoutEngine(visit);
  await storing(visit, { "exactdice.work.1": '{"screens' });
  await visit.open();
  await expect(visit.page.getByText("Your stored work could not be read")).toBeVisible();
  await visit.box().fill("d6");
  expect(await visit.page.evaluate(() => localStorage["exactdice.work.1.unreadable"])).toBe('{"screens');
});
