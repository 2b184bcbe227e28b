/** What goes to the worker and comes back. The Python package in web/page has the same shapes. */
import type { Work } from "../state/work";

export interface Note {
  message: string;
  remedies: { part: string; purpose: string; text: string }[];
}

export interface Choice {
  label: string;
  argument: string;
  value: string | number | boolean | null;
}

export interface Problem extends Note {
  overLimit: boolean;
  position?: number;
  line?: number;
  /** The message without its place in the file. */
  brief?: string;
  choices?: Choice[];
}

export interface Cell {
  text: string;
  sign: string;
  strong: boolean;
  tint?: string;
  cite?: Partial<Work["cite"]>;
}

export interface Table {
  kind: "table";
  title: string;
  caption: string;
  notes: string[];
  stub: string[];
  header: [text: string, columns: number][][];
  wordy: boolean[];
  rows: { labels: string[]; cells: Cell[] }[];
}

export type Shape =
  | { kind: "Box"; x: number; y: number; width: number; height: number; fill: string }
  | { kind: "Stroke"; points: [number, number][]; colour: string; weight: number; dash: number[] }
  | { kind: "Words"; x: number; y: number; text: string; anchor: string; colour: string };

export interface Drawing {
  width: number;
  height: number;
  size: number;
  shapes: Shape[];
}

export interface Chart {
  kind: "chart";
  title: string;
  axis: string;
  wide: Drawing;
  narrow: Drawing;
}

export interface Sheet {
  title: string;
  opening: string[];
  blocks: (Table | Chart)[];
  closing: string[];
}

export interface Slider {
  name: string;
  value: string;
  range: string;
  stops: string[];
  problem?: string;
}

export interface Odds {
  boxes: { notes: Note[]; problem?: Problem; isProgram?: boolean }[];
  sliders: Slider[];
  fills: string[];
  isMacro: boolean;
  values?: string;
  sheets: Sheet[];
}

export interface Form extends Record<"text" | "title" | "size" | "theme" | "language", string> {
  settings: { key: string; label: string; where: string; value: string; fault: string }[];
}

export interface Pages {
  title: string;
  areCards: boolean;
  count: number;
  pages: { number: number; svg: string }[];
}

export interface Citation {
  names: { name: string; value: string }[];
  style?: string;
  styles: { name: string; text: string }[];
  markers: { name: string; text: string }[];
  notes: Note[];
  reading?: string;
  problem?: Problem;
}

export interface Jobs {
  odds: { request: Work["odds"]; answer: Odds };
  start_card: { request: Work["odds"]; answer: Partial<Work["cards"]> };
  open_card: { request: { file: string }; answer: Partial<Work["cards"]> };
  form: { request: Work["cards"]; answer: Form };
  pages: { request: Work["cards"]; answer: Pages };
  download: { request: Work["cards"] & { format: string }; answer: { name: string; base64: string } };
  verify: { request: Work["verify"] & { files: string[] }; answer: { verdict: string; sheet: Sheet } };
  cite: { request: Work["cite"]; answer: Citation };
}

export type Job = keyof Jobs;

export interface Reply<J extends Job> {
  answer?: Jobs[J]["answer"];
  problem?: Problem;
  notes: string[];
}

export interface Question {
  job: Job;
  request: string;
  files: File[];
}

/** `share` is of the bytes to download, and is 1 while they are being made ready. */
export interface Loading {
  title: string;
  share: number;
}

export type Message =
  | { kind: "loading"; loading: Loading }
  | { kind: "ready" }
  | { kind: "working" }
  | { kind: "reply"; json: string }
  | { kind: "failed"; reason: string };
