import { expect, test } from "./support/visit";

test("a figure in a table is copied in any style, as text or as a marker", async ({ visit, visit: { page } }) => {
  await visit.odds("2d6");
  await visit.answer.getByRole("link", { name: "41.7%" }).click();
  await expect(visit.box("Figure to cite")).toHaveText("2d6 >= 8");
  expect(await visit.copied("as Fraction")).toBe("5/12");
  expect(await visit.copied("the Markdown marker")).toBe('<span data-odds="2d6 >= 8">41.7%</span>');

  await page.getByRole("radio", { name: "One in" }).click();
  await expect(visit.answer.getByRole("heading", { level: 2 })).toHaveText("1 in 2.4");
  expect(await visit.copied("the LaTeX marker")).toBe("\\odds[style=one-in]{2d6 >= 8}");
  expect(await visit.copied("the Typst marker")).toBe('#odds("2d6 >= 8", style: "one-in")');
});

test("a figure with a name can be cited as its formula", async ({ visit, visit: { page } }) => {
  await visit.open("#1/cite?roll=mean((n)d6)");
  await expect(visit.answer.getByRole("heading", { level: 2 })).toHaveText("10.50");
  await page.getByRole("radio", { name: "Formula" }).click();
  await expect(visit.answer.getByRole("heading", { level: 2 })).toHaveText(/^7\W?n\/2$/);
});
