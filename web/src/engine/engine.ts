/**
 * Puts questions to the worker, one at a time.
 *
 * Python cannot be interrupted without special headers from the host, so work is stopped by ending its worker. A spare
 * is started as soon as some work turns out to be long, so that the next question need not wait for a new one.
 */
import { signal } from "@preact/signals";
import type { Job, Jobs, Loading, Message, Question, Reply } from "./protocol";

declare const WORKER: string;

const LONG = 1000; // milliseconds
const LONG_TO_TYPESET = 10_000; // since a spare would have to load Typst again

export const loading = signal<Loading | null>(null);
export const hasStarted = signal(false);

/** There is no answer, for a reason other than the question. To ask again may help. */
export class Unanswered extends Error {}

interface Asked extends Question {
  unwanted?: AbortSignal;
  resolve(json: string): void;
  reject(error: Unanswered): void;
}

interface Runner {
  worker: Worker;
  isReady: boolean;
}

const waiting: Asked[] = [];
let current: Asked | undefined;
let isLong = false;
let timer = 0;
let main: Runner | undefined;
let spare: Runner | undefined;

// A worker from a blob is bound by the page's security policy, where one from an address is not.
const source = `import ${JSON.stringify(new URL(WORKER, document.baseURI).href)};`;
const starter = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

function started(): Runner {
  const runner = { worker: new Worker(starter, { type: "module" }), isReady: false };
  runner.worker.onmessage = (event) => hear(runner, event.data);
  runner.worker.onerror = () =>
    hear(runner, { kind: "failed", reason: "The calculator could not be downloaded. Check your connection." });
  return runner;
}

function hear(runner: Runner, message: Message): void {
  if (message.kind === "ready") {
    runner.isReady = hasStarted.value = true;
    dropUnwanted();
  }
  if (runner === spare && message.kind === "failed") {
    spare.worker.terminate();
    spare = undefined;
  }
  if (runner !== main) return;
  clearTimeout(timer);
  isLong = false;
  loading.value = message.kind === "loading" ? message.loading : null;
  if (message.kind === "working") {
    timer = window.setTimeout(turnedOutLong, current?.job === "pages" ? LONG_TO_TYPESET : LONG);
  } else if (message.kind === "reply") {
    current?.resolve(message.json);
    current = undefined;
  } else if (message.kind === "failed") {
    abandon(message.reason, waiting.splice(0));
  }
  next();
}

function turnedOutLong(): void {
  isLong = true;
  spare ??= started();
  dropUnwanted();
}

function dropUnwanted(): void {
  if (current?.unwanted?.aborted && isLong && spare?.isReady) {
    abandon("");
    next();
  }
}

function abandon(reason: string, others: Asked[] = []): void {
  for (const asked of [current, ...others]) asked?.reject(new Unanswered(reason));
  clearTimeout(timer);
  main?.worker.terminate();
  [main, spare, current, isLong] = [spare, undefined, undefined, false];
  loading.value = null;
}

function next(): void {
  while (waiting[0]?.unwanted?.aborted) waiting.shift()?.reject(new Unanswered());
  if (current || !waiting.length) return;
  warmUp();
  if (!main?.isReady) return;
  current = waiting.shift() as Asked;
  main.worker.postMessage({ job: current.job, request: current.request, files: current.files } satisfies Question);
}

export function warmUp(): void {
  main ??= started();
  if (!main.isReady) loading.value ??= { title: "calculator", share: 0 };
}

export function stop(): void {
  abandon("Stopped.", waiting.splice(0));
}

export async function ask<J extends Job>(
  job: J,
  request: Jobs[J]["request"],
  { unwanted, files = [] }: { unwanted?: AbortSignal; files?: File[] } = {},
): Promise<Reply<J>> {
  unwanted?.addEventListener("abort", dropUnwanted);
  const json = await new Promise<string>((resolve, reject) => {
    waiting.push({ job, request: JSON.stringify(request), files, unwanted, resolve, reject });
    next();
  });
  return JSON.parse(json);
}
