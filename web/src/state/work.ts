/** What each screen holds. These names and their blank values are version 1 of links and of stored work. */
import blank from "./blank.json" with { type: "json" };

export type Named = Record<string, string>;
export type Value = string | string[] | Named;

type Blank = typeof blank;
type Widened<T> = T extends string | string[] ? T : Named;

export type Screen = keyof Blank;
export type Work = { [S in Screen]: { [K in keyof Blank[S]]: Widened<Blank[S][K]> } };

export const BLANK: Work = blank;

/** A screen with what it holds, which is all that a link says. */
export interface View<S extends Screen = Screen> {
  screen: S;
  state: Work[S];
}

export function isScreen(name: string): name is Screen {
  return Object.hasOwn(BLANK, name);
}

/** A name comes from the user, so it may be one that every object has, such as "constructor". */
export function lookUp(values: Named, name: string): string | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}
