/** The editor's colours. They are only a guide to the eye: the engine alone decides what a text means. */
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const KEYWORD = /^(let|in|if|then|else|and|or|not|given|output|named|loop|over|function|result|set|to)\b/;

function token(stream: StringStream): string | null {
  if (stream.match(/^"[^"]*"?/)) return "string";
  if (stream.match(/^\\[^\\]*\\/)) return "comment";
  if (stream.match(/^\d*d(\d|%|F\b)[\w!]*/i)) return "atom";
  if (stream.match(KEYWORD)) return "keyword";
  if (!stream.match(/^\w+/)) stream.next();
  return null;
}

const colours = HighlightStyle.define([
  { tag: [tags.atom, tags.propertyName], color: "var(--accent)", fontWeight: "600" },
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--quiet)" },
]);

export function colouring(language: "dice" | "toml") {
  return [StreamLanguage.define(language === "toml" ? toml : { token }), syntaxHighlighting(colours)];
}

export const look = EditorView.theme({
  "&": { maxHeight: "var(--editor-height)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.5", overflow: "auto" },
  ".cm-content": { padding: "0.55rem 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 0.7rem" },
  ".cm-placeholder": { color: "var(--quiet)" },
  ".cm-gutters": { background: "var(--band)", color: "var(--quiet)", border: "none" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--band)", outline: "1px solid var(--rule)" },
  ".fault": { background: "var(--bad-band)", borderBottom: "2px solid var(--bad)" },
  ".faulty-line": { background: "var(--bad-band)" },
});
