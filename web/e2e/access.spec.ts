import { AxeBuilder } from "@axe-core/playwright";
import { expect, test, type Visit } from "./support/visit";

const SCREENS: Record<string, string> = {
  odds: "#1/odds",
  "a comparison": "#1/odds?roll=2d6&roll=d12",
  "a table": "#1/odds?roll=(n)d6+%2B+bonus>=tn&rows=n&columns=tn&range.n=1..3",
  "an error": "#1/odds?roll=2d6r1",
  "the gallery": "#1/gallery",
  "a card": "#1/cards?sheet=celestial-card&paper=a4",
  "a verdict": "#1/verify",
  "a citation": "#1/cite",
  "the examples": "#1/examples",
  "the notation": "#1/notation",
};
const LOOKS = [
  { width: 1280, colorScheme: "light" },
  { width: 375, colorScheme: "dark" },
] as const;

async function check({ page }: Visit): Promise<void> {
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
  for (const { width, colorScheme } of LOOKS) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.map(({ id, nodes }) => `${id} at ${width}: ${nodes[0]?.html}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}

test.afterEach(async ({ visit: { page } }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.emulateMedia({ colorScheme: "light" });
});

for (const [name, link] of Object.entries(SCREENS)) {
  test(`${name} passes axe, and fits a phone`, async ({ visit }) => {
    await visit.open(link);
    if (name === "a verdict") {
      await visit.tryExampleLog();
      await expect(visit.answer).toContainText("Mismatch");
    }
    await check(visit);
  });
}

test("from a roll to its citation and its card, by keyboard alone", async ({ visit, visit: { page } }) => {
  async function tabTo(target: ReturnType<Visit["link"]>): Promise<void> {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 40 && !(await target.evaluate((one) => one.matches(":focus"))); presses++) {
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  }

  await visit.odds("d4");
  await tabTo(visit.box());
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("2d4");
  await expect(visit.figure).toHaveText("5.00");
  await tabTo(visit.answer.locator("tbody a").first());
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(visit.box("Figure to cite")).toHaveText("2d4 >= 3");

  await page.goBack();
  await tabTo(visit.answer.getByRole("button", { name: "Make a card of this" }));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("radio", { name: "Form" }));
  await page.keyboard.press("ArrowRight");
  await tabTo(visit.box("Sheet file"));
  await check(visit);
  await tabTo(visit.button("Download PDF"));
  const [file] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  expect(file.suggestedFilename()).toBe("2d4.pdf");
});
