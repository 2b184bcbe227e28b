// Bundles the scripts and styles into a site that has its other files already: node bundle.mjs FOLDER
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const site = process.argv[2];
const made = (name) => readFileSync(`build/${name}.json`, "utf8");
const shared = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

/** Gives the address of the file that an entry point comes to. */
async function bundled(entry, define = {}) {
  const { metafile } = await build({
    ...shared,
    entryPoints: [entry],
    define,
    format: "esm",
    outdir: join(site, "assets"),
    entryNames: "[name]-[hash]",
    assetNames: "[name]-[hash]",
    loader: { ".woff2": "file", ".woff": "empty", ".svg": "file" },
    metafile: true,
  });
  const [path] = Object.entries(metafile.outputs).find(([, output]) => output.entryPoint);
  return `assets/${basename(path)}`;
}

const worker = await bundled("src/engine/worker.ts", { ENGINE: made("engine") });
const script = await bundled("src/main.tsx", { CONTENT: made("content"), WORKER: JSON.stringify(worker) });
const style = await bundled("style/page.css");
const page = readFileSync("index.html", "utf8").replace("{script}", script).replace("{style}", style);
writeFileSync(join(site, "index.html"), page);
writeFileSync(join(site, "icon.svg"), readFileSync("style/icon.svg"));

const files = readdirSync(join(site, "assets"), { recursive: true })
  .map((name) => `assets/${name.replaceAll("\\", "/")}`)
  .filter((name) => /\.\w+$/.test(name))
  .sort();
const release = {
  name: createHash("sha256")
    .update(page + files)
    .digest("hex"),
  files,
};
await build({
  ...shared,
  entryPoints: ["offline/keeper.ts"],
  define: { RELEASE: JSON.stringify(release) },
  outfile: join(site, "keeper.js"),
});
