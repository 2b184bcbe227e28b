import { exactdice, python } from "./support/native";
import { expect, test } from "./support/visit";

test("a roll is answered as it is typed", async ({ visit }) => {
  await visit.open("#1/odds");
  await visit.box().fill("");
  await visit.box().pressSequentially("2d6 + 1");
  await expect(visit.answer).toContainText("Read as: two 6-sided dice plus 1.");
  await expect(visit.answer.getByRole("img", { name: /^Chart/ })).toBeVisible();
  expect(await visit.rows()).toContainEqual(["8", "16.7%", "58.3%", "1/6"]);
  await visit.box().pressSequentially(" >= 8");
  await expect(visit.answer.locator("dd")).toHaveText(["58.3%", "7/12"]);
});

for (const roll of ["4d6kh3", "12d10kh5", "{3d4 + 3d8}kl2", "largest_set(7d10)", "d6!cap3 - d8"]) {
  test(`the fractions of ${roll} are the library's`, async ({ visit }) => {
    const code = `from exactdice import evaluate
roll = evaluate("${roll}")
for outcome in roll.outcomes(): print(outcome, roll.probability(outcome))`;
    await visit.odds(roll);
    await visit.page.getByLabel("Every outcome").check();
    const shown = (await visit.rows()).map((row) => `${row[0]} ${row.at(-1)}`);
    expect(shown).toEqual(python("-c", code).trim().split(/\r?\n/));
  });
}

for (const roll of ["200d6 >= 750", "10d10!!kh5 >= 60", "mean(40d20kh20)"]) {
  test(`the large numbers of ${roll} are the library's`, async ({ visit }) => {
    await visit.open(`#1/odds?${new URLSearchParams({ roll, style: "fraction" })}`);
    await expect(visit.figure).toHaveText(exactdice("odds", roll, "--figure", "--style=fraction").trim());
  });
}

test("every example gives the figures that it gives outside the browser", async ({ visit }) => {
  const code = `import json, sys
sys.path.append("web")
from builder import examples
from page import jobs
def cells(state):
    sheets = jobs.run("odds", examples.BLANK["odds"] | state)["answer"]["sheets"]
    rows = [row for sheet in sheets for block in sheet["blocks"] for row in block.get("rows", [])]
    return [cell["text"] + cell["sign"] for row in rows for cell in row["cells"] if cell["text"]]
print(json.dumps([cells(example["odds"]) for example in examples.from_docs()]))`;
  const expected: string[][] = JSON.parse(python("-c", code));
  await visit.open("#1/examples");
  await expect(visit.page.locator(".examples li")).toHaveCount(expected.length);
  for (const [place, cells] of expected.entries()) {
    await visit.page.locator(".examples li a").nth(place).click();
    await expect(visit.answer.locator("dd, tbody td:not(:empty)")).toHaveText(cells);
    await visit.page.goBack();
  }
});

test("an example in the notation's reference can be tried", async ({ visit }) => {
  await visit.open("#1/notation");
  await visit.button("2d20kl").click();
  await expect(visit.answer).toContainText("287/40");
});

test("rolls are compared", async ({ visit }) => {
  await visit.odds("2d6");
  await visit.button("Add a roll to compare").click();
  await visit.page.keyboard.type("d12");
  await expect(visit.answer.getByRole("heading", { name: "2d6 against d12" })).toBeVisible();
  expect(await visit.rows(1)).toEqual([["2d6", "d12", "50.0%", "8.3%", "41.7%"]]);
  await visit.button("Remove Roll").click();
  await expect(visit.figure).toHaveText("6.50");
});

test("an unset name is a slider, or an axis of a table", async ({ visit, visit: { page } }) => {
  await visit.odds("(n)d6 >= tn");
  await expect(visit.figure).toHaveText("62.5%");
  await page.getByRole("slider", { name: "n", exact: true }).press("ArrowLeft");
  await expect(visit.figure).toHaveText("16.7%");
  await page.getByRole("radiogroup", { name: "Use n as" }).getByLabel("Rows").check();
  await page.getByRole("radiogroup", { name: "Use tn as" }).getByLabel("Columns").check();
  await visit.box("Range of n").fill("1..2");
  await visit.box("Range of tn").fill("6, 7");
  expect(await visit.rows()).toEqual([
    ["1", "16.7%", "0%"],
    ["2", "72.2%", "58.3%"],
  ]);
});

test("an error points at its place, and a rewrite is a button", async ({ visit, visit: { page } }) => {
  await visit.odds("2d6r1 + 3");
  await expect(page.locator(".fault")).toHaveText("r1");
  await visit.button(/^2d6rr1/).click();
  await expect(visit.box()).toHaveText("2d6rr1 + 3");
  await expect(visit.figure).toHaveText("11.00");
});

test("an AnyDice program runs, however deep it goes", async ({ visit }) => {
  await visit.open("#1/odds");
  await visit.box().fill('set "maximum function depth" to 400\noutput [highest 3 of 4d6] named "stat"\n');
  await expect(visit.answer).toContainText("15869/1296");
  await visit.box().press("ControlOrMeta+End");
  await visit.page.keyboard.insertText(
    'function: sum N:n { if N = 0 { result: 0 } result: N + [sum N - 1] } output [sum 300] named "deep"',
  );
  await expect(visit.answer.getByRole("row", { name: "deep" }).first()).toContainText(/45,?150/);
});

test("a macro is read as its tool reads it", async ({ visit, visit: { page } }) => {
  await visit.odds("/r 2d6r1");
  await visit.button(/^Foundry/).click();
  await expect(visit.figure).toHaveText("7.83");
  await visit.odds("/roll 1d20 + @{str_mod} + ?{Bonus|0}");
  await visit.box("Value of str_mod").fill("4");
  await page.getByLabel("bonus").fill("1");
  await expect(visit.figure).toHaveText("15.50");
});

test("what is too large or too deep is refused, and the page goes on", async ({ visit, visit: { page } }) => {
  await visit.odds("1000000d1000000");
  await expect(visit.button("Raise the limits tenfold")).toBeVisible();
  await visit.box().fill(`${"(".repeat(2000)}d6${")".repeat(2000)}`);
  await expect(page.getByRole("alert")).toContainText(/deep/);
  await visit.box().fill("let sum(n) = if n == 0 then 0 else n + sum(n - 1) in sum(500)");
  await expect(visit.figure).toHaveText(/^125,?250/);
});
