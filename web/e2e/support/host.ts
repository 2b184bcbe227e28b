/** A static host of the built site, under a sub-path, whose faults and releases a test can arrange. */
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SITE = process.env.SITE ?? fileURLToPath(new URL("../../../site", import.meta.url));

const PATH = "/some/where/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export class Host {
  url = "";
  /** Every file that was asked for. */
  asked: string[] = [];
  /** Files whose download breaks off. */
  broken?: RegExp;
  /** Files to serve in place of the site's own. */
  replaced = new Map<string, string>();
  private held?: { files: RegExp; until: Promise<void> };

  private server = createServer(async (request, response) => {
    const name = request.url?.split("?")[0]?.replace(PATH, "") || "index.html";
    this.asked.push(name);
    if (this.held?.files.test(name)) await this.held.until;
    if (this.broken?.test(name)) return response.destroy();
    const isInside = request.url?.startsWith(PATH) && !name.includes("..");
    const content = isInside && (this.replaced.get(name) ?? (await readFile(join(SITE, name)).catch(() => "")));
    response.writeHead(content ? 200 : 404, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
      "Cache-Control": "no-store", // so that only the page's own cache can make it work offline
    });
    response.end(content || "");
  });

  async start(): Promise<this> {
    await readFile(join(SITE, "index.html")).catch(() => {
      throw new Error(`${SITE} holds no site; run python web/build.py first`);
    });
    await new Promise<void>((resolve) => this.server.listen(0, "127.0.0.1", resolve));
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${PATH}`;
    return this;
  }

  /** Keeps these files back, until the function that it gives is called. */
  hold(files: RegExp): () => void {
    let release = () => {};
    const until = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.held = { files, until };
    return release;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
