/** The page's state, in step with the address, the history and the stored work. */
import { batch, signal } from "@preact/signals";
import { BadLink, linkTo, viewOf } from "./links";
import { amend, load, StorageFault, type Stored } from "./storage";
import { BLANK, type Screen, type View, type Work } from "./work";

export const PAUSE = 1500; // milliseconds between changes, after which the next is a new step in the history
const MOST_EARLIER = 30;

export const work = signal<Work>(BLANK);
export const screen = signal<Screen>("odds");
export const earlier = signal<string[]>([]);
export const notice = signal("");

let lastChange = Number.NEGATIVE_INFINITY;
let retry = 0;
/** The stored link that each screen's state comes from. Any other stored work is set aside, not written over. */
const origins = new Map<Screen, string>();

function telling(action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!(error instanceof BadLink || error instanceof StorageFault)) throw error;
    notice.value = error.message;
  }
}

export function currentLink(name: Screen = screen.value): string {
  return linkTo({ screen: name, state: work.value[name] });
}

function show(view: View): void {
  batch(() => {
    work.value = { ...work.value, [view.screen]: view.state };
    screen.value = view.screen;
  });
}

function writeAddress(how: "pushState" | "replaceState"): void {
  const link = currentLink();
  clearTimeout(retry);
  try {
    if (link !== location.hash) history[how](null, "", link);
  } catch {
    // Browsers limit how often the address may change: some refuse, and some ignore the call.
  }
  if (link !== location.hash) retry = window.setTimeout(() => writeAddress(how), 1000);
}

function store(name: Screen): void {
  const link = currentLink(name);
  const write = (stored: Stored) => {
    const old = stored.screens[name];
    if (old && old !== link && old !== origins.get(name)) {
      stored.earlier = [old, ...stored.earlier.filter((one) => one !== old)].slice(0, MOST_EARLIER);
    }
    stored.screens[name] = link;
  };
  telling(() => {
    earlier.value = amend(write).earlier;
    origins.set(name, link);
  });
}

/** An edit. Those that come quickly, as typing does, are one step for the Back button. */
export function change<S extends Screen>(name: S, changes: Partial<Work[S]>): void {
  show({ screen: name, state: { ...work.value[name], ...changes } });
  writeAddress(performance.now() - lastChange > PAUSE ? "pushState" : "replaceState");
  lastChange = performance.now();
  store(name);
}

/** An edit that is a step of its own, such as a click. */
export function choose<S extends Screen>(name: S, changes: Partial<Work[S]>): void {
  lastChange = Number.NEGATIVE_INFINITY;
  change(name, changes);
  lastChange = Number.NEGATIVE_INFINITY;
}

/** What raises a screen's limits, unless they are raised already. */
export function raising(name: "odds" | "cards" | "verify" | "cite"): (() => void) | undefined {
  return work.value[name].raised ? undefined : () => choose(name, { raised: "yes" });
}

/** The link to a screen that holds just this. */
export function fresh<S extends Screen>(name: S, state: Partial<Work[S]>): string {
  return linkTo({ screen: name, state: { ...BLANK[name], ...state } });
}

/** What a link shows is stored only once it is edited, so merely to look loses nothing. */
function followAddress(): void {
  clearTimeout(retry);
  lastChange = Number.NEGATIVE_INFINITY;
  if (!location.hash) {
    writeAddress("replaceState");
    return;
  }
  telling(() => {
    const view = viewOf(location.hash);
    const isOther = linkTo(view) !== currentLink(view.screen);
    show(view);
    if (!isOther) return;
    origins.delete(view.screen);
    // The work that it hides is listed with the earlier work, to be found again without the Back button.
    const stored = load();
    const hidden = stored.screens[view.screen];
    if (hidden === linkTo(view)) origins.set(view.screen, hidden);
    const own = Object.entries(stored.screens).filter(([name, link]) => link !== currentLink(name as Screen));
    earlier.value = [...new Set([...own.map(([, link]) => link), ...stored.earlier])];
  });
}

export function start(): void {
  telling(() => {
    const stored = load();
    earlier.value = stored.earlier;
    for (const link of Object.values(stored.screens)) {
      const view = viewOf(link);
      work.value = { ...work.value, [view.screen]: view.state };
      origins.set(view.screen, link);
    }
  });
  followAddress();
  window.addEventListener("popstate", () => {
    notice.value = "";
    followAddress();
  });
}
