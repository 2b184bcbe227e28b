/** The same package outside the browser, as the build installed it. */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PYTHON = `${ROOT}web/build/venv/${process.platform === "win32" ? "Scripts" : "bin"}/python`;

export function python(...words: string[]): string {
  return execFileSync(PYTHON, words, { cwd: ROOT, encoding: "utf8", stdio: "pipe" });
}

export function exactdice(...words: string[]): string {
  return python("-m", "exactdice", ...words);
}

/** The text of each page, as poppler reads it. */
export function textOfPdf(path: string): string {
  return execFileSync("pdftotext", ["-layout", path, "-"], { encoding: "utf8" });
}
