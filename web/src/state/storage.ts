/** The visitor's own work, kept in the browser as links. Each version has a key of its own, so none spoils another. */
import { viewOf } from "./links";
import type { Screen } from "./work";

const KEY = "exactdice.work.1";

export interface Stored {
  /** What each screen held when it was last changed. */
  screens: Partial<Record<Screen, string>>;
  /** Work that something else has taken the place of, the latest first. */
  earlier: string[];
}

export class StorageFault extends Error {}

function checked(text: string): Stored {
  const { screens, earlier }: Stored = JSON.parse(text);
  for (const link of [...Object.values(screens), ...earlier]) viewOf(link);
  return { screens, earlier };
}

export function load(): Stored {
  let text: string | null = null;
  try {
    text = localStorage.getItem(KEY);
    return text === null ? { screens: {}, earlier: [] } : checked(text);
  } catch {
    if (text === null)
      throw new StorageFault("This browser keeps nothing for the page, so bookmark work that you want.");
    localStorage.setItem(`${KEY}.unreadable`, text);
    localStorage.removeItem(KEY);
    throw new StorageFault(`Your stored work could not be read. It is kept in local storage as ${KEY}.unreadable.`);
  }
}

/** It is read afresh, since another tab may have changed it. */
export function amend(change: (stored: Stored) => void): Stored {
  const stored = load();
  change(stored);
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    throw new StorageFault("This browser has no room to keep your work, so bookmark what you want.");
  }
  return stored;
}
