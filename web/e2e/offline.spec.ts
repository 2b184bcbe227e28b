import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Host, SITE } from "./support/host";
import { textOfPdf } from "./support/native";
import { expect, test } from "./support/visit";

test.use({ serviceWorkers: "allow" });

/** As a build would: the script that changes gets a new name, in the page and in the service worker's list. */
function publishRelease(host: Host): void {
  const read = (name: string) => readFileSync(join(SITE, name), "utf8");
  const [script = ""] = /assets\/main-\w+\.js/.exec(read("index.html")) ?? [];
  host.replaced.set("assets/main-NEW.js", read(script).replace("Every figure is exact", "In this release too"));
  host.replaced.set("index.html", read("index.html").replace(script, "assets/main-NEW.js"));
  const keeper = read("keeper.js").replace(script, "assets/main-NEW.js");
  host.replaced.set("keeper.js", keeper.replace(/[0-9a-f]{64}/, "new"));
}

test("after one visit all of it works offline, and a new release still arrives", async ({ newcomer: visit }) => {
  const { page, host } = visit;
  await visit.open();
  await expect(page.getByText("Ready to work offline.")).toBeVisible();

  host.broken = /./;
  await page.reload();
  await visit.box().fill("3d4");
  await expect(visit.figure).toHaveText("7.50");
  await visit.open("#1/cite?roll=mean((n)d6)&style=formula");
  await expect(visit.answer.getByRole("heading", { level: 2 })).toHaveText(/^7\W?n\/2$/);
  await visit.open("#1/cards?sheet=house-rule&language=fr");
  expect(textOfPdf((await visit.download("PDF")).path)).toMatch(/58\s*%/);
  await visit.link("Odds").click();

  publishRelease(host);
  host.broken = undefined;
  host.asked = [];
  await page.evaluate(() => window.dispatchEvent(new Event("online")));
  await expect(page.getByText("A new version of exactdice is ready")).toBeVisible();
  expect(host.asked.filter((name) => name.startsWith("assets/"))).toEqual(["assets/main-NEW.js"]);
  host.broken = /./;
  await visit.button("Reload").click();
  await expect(page.getByText("In this release too")).toBeVisible();
  await expect(visit.box()).toHaveText("3d4");
});
