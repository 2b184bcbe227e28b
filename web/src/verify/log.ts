/** The log under test. It is kept in this browser's own database, and is never part of a link. */
import { signal } from "@preact/signals";
import { del, get, set } from "idb-keyval";
import { notice } from "../state/store";

const KEY = "exactdice.log.1";

export interface Log {
  files: File[];
  /** Its text, if it was typed or pasted. */
  pasted: string;
}

const NONE: Log = { files: [], pasted: "" };

export const log = signal(NONE);

export function setLog(to: Log = NONE): void {
  log.value = to;
  (to === NONE ? del(KEY) : set(KEY, to)).catch(() => {
    notice.value = "This browser has no room to keep the log, so it will not outlast a reload.";
  });
}

export function paste(text: string): void {
  setLog(text ? { files: [new File([text], "the pasted log")], pasted: text } : undefined);
}

/** Copies them, since a file on disk cannot be read once it has changed. */
export async function take(files: File[]): Promise<void> {
  try {
    const copies = files.map(async (file) => new File([await file.arrayBuffer()], file.name));
    setLog({ files: await Promise.all(copies), pasted: "" });
  } catch {
    notice.value = "That could not be read. If it is a folder, open it and give all the files in it.";
  }
}

export async function restoreLog(): Promise<void> {
  const kept = await get<Log>(KEY).catch(() => undefined);
  if (kept && log.value === NONE) log.value = kept;
}
