/** What the build makes from the package and its docs: see builder/__main__.py. */
import type { Reply } from "./engine/protocol";
import type { Work } from "./state/work";

export type Labels = Record<string, string>;

export interface GalleryEntry {
  name: string;
  title: string;
  description: string;
  kind: "card" | "screen" | "sheet";
  picture: { src: string; width: number; height: number };
}

declare const CONTENT: {
  gallery: GalleryEntry[];
  choices: Record<"sizes" | "themes" | "languages" | "styles" | "tools", Labels>;
  first: Reply<"odds">;
  examples: { title: string; about: string; odds: Partial<Work["odds"]> }[];
  log: string;
  licences: string;
  reference: { title: string; html: string }[];
};

export const content = CONTENT;
