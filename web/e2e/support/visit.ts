/** What a visitor does and sees. */
import { type Browser, type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";
import { Host } from "./host";

export class Visit {
  /** Uncaught errors, breaches of the security policy, and requests that left the site or sent it anything. */
  faults: string[] = [];

  constructor(
    readonly page: Page,
    readonly host: Host,
  ) {
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => /Content Security|fatal/.test(line.text()) && this.faults.push(line.text()));
    page.context().on("request", (request) => {
      const isOwn = request.url().startsWith(host.url) || request.url().startsWith("blob:");
      if (!isOwn || request.method() !== "GET") this.faults.push(`${request.method()} ${request.url()}`);
    });
  }

  /** On a page that is open already, this keeps its engine. */
  async open(link = ""): Promise<void> {
    await this.page.goto(this.host.url + link);
  }

  async odds(...rolls: string[]): Promise<void> {
    await this.open(`#1/odds?${new URLSearchParams(rolls.map((roll) => ["roll", roll]))}`);
    await expect(this.box()).toHaveText(rolls[0] ?? "", { useInnerText: true });
  }

  box(name = "Roll") {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name: string | RegExp) {
    return this.page.getByRole("link", { name, exact: true });
  }

  /** The answer, verdict, citation or pages, once they are those of the input as it stands. */
  get answer() {
    return this.page.locator('.answer[aria-busy="false"] > .shown:not(.stale)');
  }

  /** The first of the large figures. */
  get figure() {
    return this.answer.locator("dd").first();
  }

  async rows(table = 0): Promise<string[][]> {
    const found = this.answer.locator("tbody").nth(table);
    return found.evaluate((body: HTMLTableSectionElement) =>
      [...body.rows].map((row) => [...row.cells].map((cell) => cell.textContent ?? "")),
    );
  }

  /** An earlier test may have left a log, which the example would not take the place of. */
  async tryExampleLog(): Promise<void> {
    const first = this.button(/^(Forget this log|Try an example)$/);
    if ((await first.textContent()) === "Forget this log") await first.click();
    await this.button("Try an example").click();
  }

  async download(what: string): Promise<{ name: string; path: string }> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(`Download ${what}`).click()]);
    return { name: file.suggestedFilename(), path: await file.path() };
  }

  async copied(what: string): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button(`Copy ${what}`).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }
}

async function visiting(browser: Browser, options: BrowserContextOptions, use: (visit: Visit) => Promise<void>) {
  const host = await new Host().start();
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  await use(new Visit(await context.newPage(), host));
  await context.close();
  host.stop();
}

async function faultless(visit: Visit, use: (visit: Visit) => Promise<void>): Promise<void> {
  await use(visit);
  expect(visit.faults.splice(0)).toEqual([]);
}

/** Python takes seconds to start, so tests share one `visit`, unless they need to be a `newcomer`. */
export const test = base.extend<{ visit: Visit; newcomer: Visit }, { shared: Visit }>({
  shared: [({ browser }, use) => visiting(browser, { serviceWorkers: "block" }, use), { scope: "worker" }],
  visit: ({ shared }, use) => faultless(shared, use),
  newcomer: ({ browser, serviceWorkers }, use) => visiting(browser, { serviceWorkers }, (one) => faultless(one, use)),
  serviceWorkers: "block",
});

export { expect };
