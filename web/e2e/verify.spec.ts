import { readdirSync } from "node:fs";
import { join } from "node:path";
import { python } from "./support/native";
import { expect, test } from "./support/visit";

test("the example's cheat is named, with a chart", async ({ visit }) => {
  await visit.open("#1/verify");
  await visit.tryExampleLog();
  await expect(visit.answer.getByRole("heading", { level: 2 })).toHaveText(/^Mismatch/);
  await expect(visit.answer.getByRole("row", { name: "mismatch" })).toHaveText(/Cy/);
  await expect(visit.answer.getByRole("img", { name: /d20 \(Cy\)/ })).toBeVisible();
});

test("a dropped file that is ambiguous is asked about", async ({ visit, visit: { page } }) => {
  await visit.open("#1/verify?roll=d6");
  const rows = Array.from({ length: 3000 }, (_, row) => `${(row % 6) + 1},${Math.min((row % 6) + 2, 6)}`);
  const dataTransfer = await page.evaluateHandle(
    (content) => {
      const carried = new DataTransfer();
      carried.items.add(new File([content], "rolls.csv"));
      return carried;
    },
    ["red,blue", ...rows].join("\n"),
  );
  await page.getByLabel("Log", { exact: true }).dispatchEvent("drop", { dataTransfer });
  await visit.button('column 2 ("blue")').click();
  await expect(visit.answer).toContainText(/Mismatch: d6.*3,000 rolls/);
  await expect(page.getByLabel("Column of rolls")).toHaveValue("2");
  expect(page.url()).not.toContain("red");
});

test("a pasted tally gets its verdict", async ({ visit, visit: { page } }) => {
  await visit.open("#1/verify");
  await visit.button("Forget this log").or(page.getByText("Are these dice fair?")).first().click();
  await page.getByLabel("Log", { exact: true }).fill("1: 167\n2: 160\n3: 171\n4: 158\n5: 175\n6: 169");
  await page.getByLabel("What was rolled").fill("d6");
  await expect(visit.answer.getByRole("heading", { level: 2 })).toHaveText("Consistent: d6");
  await expect(visit.answer.getByRole("img", { name: /^Chart/ })).toBeVisible();
});

test("every kind of log gives all its dice", async ({ visit, visit: { page } }) => {
  const folder = test.info().outputPath("logs");
  const d20s = python("-m", "web.e2e.support.logs", folder).trim();
  await visit.open("#1/verify");
  for (const kind of readdirSync(folder)) {
    await test.step(kind, async () => {
      const files = readdirSync(join(folder, kind)).map((name) => join(folder, kind, name));
      await page.getByLabel("Choose a file").setInputFiles(files);
      await expect(visit.answer.getByRole("row", { name: /^d20/ }).getByRole("cell").first()).toHaveText(d20s);
      await visit.button("Forget this log").click();
    });
  }
});
