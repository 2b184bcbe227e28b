import { copyFileSync, readFileSync } from "node:fs";
import { exactdice, textOfPdf } from "./support/native";
import { expect, test } from "./support/visit";

const text = (file: { path: string }) => readFileSync(file.path, "utf8");

test("a GM gets a celestial card for their own numbers, on A4 with crop marks", async ({ visit, visit: { page } }) => {
  await visit.open("#1/gallery");
  await visit.link(/Celestial dice on one poker card/).click();
  await page.getByLabel("Dice", { exact: true }).fill("3..7");
  await page.getByLabel("Threshold").first().fill("3, 5");
  await expect(visit.answer.getByRole("img")).toHaveCount(2);
  await page.getByLabel("Paper").selectOption("A4, with crop marks");
  await expect(visit.answer.getByRole("img")).toHaveCount(1);
  await expect(visit.answer.getByRole("img")).not.toHaveJSProperty("naturalWidth", 0);

  const pdf = await visit.download("PDF");
  const native = test.info().outputPath("native.pdf");
  exactdice("sheet", "celestial-card", "--set=dice=3..7", "--set=threshold=3,5", "--cards-on=a4", "-o", native);
  expect(pdf.name).toBe("celestial-dice.pdf");
  expect(textOfPdf(pdf.path)).toContain("7d6");
  expect(readFileSync(pdf.path).equals(readFileSync(native))).toBe(true);
});

test("every download holds what the form says", async ({ visit, visit: { page } }) => {
  await visit.open("#1/cards?sheet=house-rule");
  await page.getByLabel("Title").fill("Hausregel");
  await page.getByLabel("Size").selectOption("tarot");
  await page.getByLabel("Theme").selectOption("old-school");
  await page.getByLabel("Language").selectOption("de");
  await expect(visit.answer.getByRole("img", { name: "Hausregel, page 1 of 1" })).toBeVisible();

  const file = test.info().outputPath("own.toml");
  copyFileSync((await visit.download("Sheet file")).path, file);
  expect(text({ path: file })).toContain('theme = "old-school"');
  const markdown = text(await visit.download("Markdown"));
  expect(markdown).toMatch(/Hausregel.*58\s%/s);
  expect(markdown).toBe(exactdice("sheet", file, "--format=markdown"));
  expect(text(await visit.download("LaTeX"))).toBe(exactdice("sheet", file, "--format=latex"));
  const png = readFileSync((await visit.download("PNG")).path);
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([2.75 * 300, 4.75 * 300]);
});

test("the table in hand becomes a card, whose text can be edited", async ({ visit, visit: { page } }) => {
  await visit.odds("2d6");
  await visit.answer.getByRole("button", { name: "Make a card of this" }).click();
  await expect(visit.answer.getByRole("img", { name: /^2d6, page 1/ })).toBeVisible();
  expect(textOfPdf((await visit.download("PDF")).path)).toMatch(/7 +16\.7% +58\.3%/);

  await page.getByRole("radio", { name: "Text" }).check();
  await visit.box("Sheet file").fill('title = "Mine"\nsize = poker\n[[table]]\ncell = "d6 > 2"');
  await expect(page.locator(".faulty-line")).toHaveText("size = poker");
  await expect(visit.button("Download PDF")).toBeDisabled();
  await visit.box("Sheet file").fill('title = "Mine"\nsize = "poker"\n[[table]]\ncell = "d6 > 2"');
  await expect(visit.answer.getByRole("img", { name: /^Mine/ })).toBeVisible();
});

test("a sheet file opens from the gallery", async ({ visit, visit: { page } }) => {
  await visit.open("#1/gallery");
  const buffer = Buffer.from('title = "Saved"\n[[table]]\ncell = "d6 > 2"');
  await page.getByLabel("Open a sheet file").setInputFiles({ name: "saved.toml", mimeType: "text/plain", buffer });
  await expect(visit.answer.getByRole("img", { name: /^Saved/ })).toBeVisible();
});

test("a roll in a field of numbers is marked, and prints no card", async ({ visit, visit: { page } }) => {
  await visit.open("#1/cards?sheet=celestial-card");
  await page.getByLabel("Dice", { exact: true }).fill("2d6");
  await expect(page.getByLabel("Dice", { exact: true })).toHaveAccessibleDescription(/numbers alone/);
  await expect(visit.button("Download PDF")).toBeDisabled();
});

test("a sheet with formulas loads the algebra", async ({ visit }) => {
  const table = 'cell = "mean(2d6)"\n[[formula]]\nlabel = "With n dice"\nexpression = "mean((n)d6)"';
  await visit.open(`#1/cards?${new URLSearchParams({ text: `title = "Means"\n[[table]]\n${table}` })}`);
  await expect(visit.answer.getByRole("img", { name: /^Means/ })).toBeVisible();
  expect(text(await visit.download("LaTeX"))).toMatch(/\\frac\{7 ?n\}\{2\}/);
});

test("text from a link stays text", async ({ visit, visit: { page } }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await visit.odds(`if d2 > 1 then "${markup}" else "b"`);
  await expect(visit.answer.getByRole("rowheader", { name: markup })).toBeVisible();
  await expect(visit.answer.locator("img")).toHaveCount(0);

  const title = '#panic("x") </svg><script>';
  await visit.open(`#1/cards?${new URLSearchParams({ sheet: "house-rule", size: "a4", title })}`);
  expect(textOfPdf((await visit.download("PDF")).path)).toContain(title);
  await expect(page.locator("main script")).toHaveCount(0);
});

test("a picture in a sheet is refused, with the reason", async ({ visit }) => {
  const text = 'title = "A"\n[theme]\nlogo = "logo.png"\n[[table]]\ncell = "d6 > 2"';
  await visit.open(`#1/cards?${new URLSearchParams({ text })}`);
  await expect(visit.page.getByRole("alert")).toContainText("no pictures");
});
