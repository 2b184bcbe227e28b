/** A view as the end of an address, such as #1/odds?roll=2d6&roll=d12&value.n=3. What is blank is left out. */
import { BLANK, isScreen, type Value, type View } from "./work";

const VERSION = 1;

export class BadLink extends Error {}

function encoded(text: string): string {
  // Chat programs cut a link at a bracket or a last stop, and URLSearchParams leaves only stops and stars as they are.
  return new URLSearchParams({ "": text }).toString().slice(1).replaceAll("*", "%2A").replace(/\.$/, "%2E");
}

export function linkTo({ screen, state }: View): string {
  const blank: Record<string, Value> = BLANK[screen];
  const pairs: [string, string][] = [];
  for (const [key, value] of Object.entries<Value>(state)) {
    if (value === blank[key] || JSON.stringify(value) === JSON.stringify(blank[key])) continue;
    if (typeof value === "string") pairs.push([key, value]);
    else if (Array.isArray(value)) for (const item of value) pairs.push([key, item]);
    else for (const [name, item] of Object.entries(value)) pairs.push([`${key}.${name}`, item]);
  }
  const query = pairs.map(([key, value]) => `${encoded(key)}=${encoded(value)}`).join("&");
  return `#${VERSION}/${screen}${query && "?"}${query}`;
}

export function viewOf(link: string): View {
  const damaged = new BadLink("This link is damaged, perhaps cut short, so it was not opened.");
  const [, version, screen = "", query = ""] = /^#(\d+)\/?(\w*)(?:\?(.*))?/s.exec(link) ?? [];
  if (Number(version) > VERSION) {
    throw new BadLink("This link is from a newer exactdice, so it was not opened. Reload while online to update.");
  }
  if (Number(version) !== VERSION || !isScreen(screen)) throw damaged;
  try {
    decodeURIComponent(query); // URLSearchParams would pass over a broken escape
  } catch {
    throw damaged;
  }
  const state: Record<string, Value> = { ...BLANK[screen] };
  const pairs = new URLSearchParams(query);
  for (const [path, text] of pairs) {
    const [key = "", ...name] = path.split(".");
    const usual = Object.hasOwn(state, key) ? state[key] : undefined;
    if (typeof usual === "string" && !name.length) state[key] = text;
    else if (Array.isArray(usual) && !name.length) state[key] = pairs.getAll(key);
    else if (typeof usual === "object" && !Array.isArray(usual) && name.length) {
      state[key] = { ...usual, [name.join(".")]: text };
    } else throw damaged;
  }
  return { screen, state } as View;
}
