/** Runs exactdice under Pyodide. What the user typed reaches Python only as the argument of one function. */
import type { PyodideAPI } from "pyodide";
import { bytesOf, type Download, DownloadFailed, watched } from "./downloads";
import type { Message, Question } from "./protocol";

interface Pack {
  title: string;
  modules: string[];
  files: Download[];
  atStart: boolean;
}

declare const ENGINE: { folder: string; runtime: Download[]; packs: Pack[] };

const SITE = new URL("..", import.meta.url);
const unloaded = new Set(ENGINE.packs.filter((pack) => !pack.atStart));

function say(message: Message): void {
  postMessage(message);
}

async function loading<T>(title: string, files: Download[], work: () => Promise<T>): Promise<T> {
  try {
    return await watched(files, (share) => say({ kind: "loading", loading: { title, share } }), work);
  } catch (error) {
    if (!(error instanceof DownloadFailed)) throw error;
    throw new DownloadFailed(`The ${title} could not be downloaded. Check your connection.`);
  }
}

function fetchAll(files: Download[]): Promise<ArrayBuffer[]> {
  return Promise.all(files.map((file) => bytesOf(new URL(file.url, SITE))));
}

function unpack(python: PyodideAPI, archives: ArrayBuffer[]): void {
  const extractDir = python.pyimport("site").getsitepackages()[0];
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir });
  python.pyimport("importlib").invalidate_caches();
}

async function runtime(): Promise<PyodideAPI> {
  const folder = new URL(ENGINE.folder, SITE).href;
  const imported = (name: string) => import(folder + name).catch(() => Promise.reject(new DownloadFailed()));
  const [pyodide]: [typeof import("pyodide"), unknown] = await Promise.all([
    imported("pyodide.mjs"),
    imported("pyodide.asm.mjs"),
  ]);
  return pyodide.loadPyodide({ indexURL: folder });
}

async function boot() {
  const files = ENGINE.packs.filter((pack) => pack.atStart).flatMap((pack) => pack.files);
  const [python, archives] = await loading("calculator", [...ENGINE.runtime, ...files], () =>
    Promise.all([runtime(), fetchAll(files)]),
  );
  unpack(python, archives);
  const run: (job: string, request: string) => string = python.pyimport("page.worker").run;
  say({ kind: "ready" });
  return { python, run };
}

async function load(python: PyodideAPI, module: string): Promise<void> {
  const pack = [...unloaded].find((one) => one.modules.includes(module));
  if (!pack) throw new Error(`${module} is not part of the page`);
  unpack(python, await loading(pack.title, pack.files, () => fetchAll(pack.files)));
  unloaded.delete(pack);
}

/** Does some work in a folder that holds just these files, which are in memory alone. */
async function among<T>(python: PyodideAPI, files: File[], work: () => Promise<T>): Promise<T> {
  const folder = "/tmp/messages";
  python.FS.mkdirTree(folder);
  python.FS.chdir(folder);
  for (const file of files) python.FS.writeFile(file.name, new Uint8Array(await file.arrayBuffer()));
  try {
    return await work();
  } finally {
    for (const name of new Set(files.map((file) => file.name))) python.FS.unlink(name);
  }
}

async function answer({ job, request, files }: Question): Promise<void> {
  const { python, run } = await booted;
  const json = await among(python, files, async () => {
    for (;;) {
      say({ kind: "working" });
      const reply = run(job, request);
      if (reply.startsWith("{")) return reply;
      await load(python, reply);
    }
  });
  say({ kind: "reply", json });
}

function fail(error: unknown): void {
  if (error instanceof DownloadFailed) {
    say({ kind: "failed", reason: error.message });
    return;
  }
  console.error(error);
  const cause = String(error).trim().split("\n").at(-1);
  say({ kind: "failed", reason: `The calculator could not finish this (${cause}).` });
}

// Typst asks for the time zone through eval, which the security policy forbids. It gets an answer, and no code is run.
Object.assign(globalThis, {
  eval(code: string): string {
    if (code === "Intl.DateTimeFormat().resolvedOptions().timeZone") return "UTC";
    throw new EvalError("the page runs no text as code");
  },
});

const booted = boot();
booted.catch(fail);
addEventListener("message", (event: MessageEvent<Question>) => answer(event.data).catch(fail));
