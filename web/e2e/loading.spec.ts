import { expect, test } from "./support/visit";

// It is within the limits, and takes a browser many seconds.
const LONG = "1000d20kh500";

test("the page shows before the engine, and what is typed meanwhile is answered", async ({ newcomer: visit }) => {
  const release = visit.host.hold(/\.wasm$/);
  await visit.open();
  await expect(visit.answer).toContainText("15869/1296");
  await visit.link("Cards").click();
  await expect(
    visit
      .link(/on one poker card/)
      .locator("img")
      .first(),
  ).not.toHaveJSProperty("naturalWidth", 0);
  await visit.link("Odds").click();
  await visit.box().fill("3d6 >= 11");
  await expect(visit.page.getByRole("status")).toHaveText("Loading the calculator…");
  await expect(visit.page.getByRole("progressbar", { name: "Downloaded" })).toBeVisible();
  release();
  await expect(visit.figure).toHaveText("50.0%");
  expect(visit.host.asked.filter((name) => /typst|sympy|babel/.test(name))).toEqual([]);
});

test("a failed download says so, and can be tried again", async ({ newcomer: visit, newcomer: { page, host } }) => {
  host.broken = /\.wasm$/;
  await visit.odds("2d4");
  await expect(page.getByRole("alert")).toContainText("The calculator could not be downloaded");
  host.broken = /mpmath/;
  await visit.button("Try again").click();
  await expect(visit.figure).toHaveText("5.00");

  await visit.link("Verify").click();
  await visit.tryExampleLog();
  await expect(page.getByRole("alert")).toContainText("The statistics could not be downloaded");
  host.broken = undefined;
  await visit.button("Try again").click();
  await expect(visit.answer).toContainText("Mismatch");
});

test("a long calculation hides the old answer, and gives way or can be stopped", async ({ visit, visit: { page } }) => {
  await visit.odds("d4");
  await expect(visit.figure).toHaveText("2.50");
  await visit.box().fill(LONG);
  await expect(visit.button("Stop")).toBeVisible();
  await expect(page.getByText("2.50")).toBeHidden();
  await visit.box().fill("d8");
  await expect(visit.figure).toHaveText("4.50");

  await visit.box().fill(LONG);
  await visit.button("Stop").click();
  await expect(page.getByRole("alert")).toContainText("Stopped.");
  await expect(page.getByText("4.50")).toBeHidden();
  await visit.box().fill("d10");
  await expect(visit.figure).toHaveText("5.50");
});

test("an answer that comes after newer input is never shown", async ({ newcomer: visit, newcomer: { page, host } }) => {
  const release = host.hold(/mpmath/);
  await visit.open("#1/verify?roll=d6");
  await page.getByLabel("Log", { exact: true }).fill("1: 167\n2: 160\n3: 171\n4: 158\n5: 175\n6: 169");
  await expect(page.getByRole("status")).toHaveText("Loading the statistics…");
  await page.getByLabel("What was rolled").fill("d8");
  const firstHeading = page.evaluate(
    () =>
      new Promise((resolve) => {
        const look = () =>
          document.querySelector(".answer h2") && resolve(document.querySelector(".answer h2")?.textContent);
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
      }),
  );
  release();
  expect(await firstHeading).toContain("Mismatch: d8");
});
