/** Chromium as the machine has it: the one that CHROMIUM names, or the first on the PATH, or else Playwright's own. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);

export const launchOptions = { executablePath: process.env.CHROMIUM ?? candidates.find(existsSync) };
