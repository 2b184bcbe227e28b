/** A CodeMirror editor, for a roll, a program or a sheet file. */
import { defaultKeymap, history, historyKeymap, insertNewlineAndIndent } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/protocol";
import { colouring, look } from "./editorLook";

interface Props {
  label: string;
  text: string;
  onChange(text: string): void;
  language?: "dice" | "toml";
  /** Whether Enter starts a new line even in a text of one line. */
  isLong?: boolean;
  hint?: string;
  problem?: Problem;
  takesFocus?: boolean;
}

const fromOutside = Annotation.define<boolean>();
const changing = new Compartment();

/** The word or the line that a problem points at. */
function marked(state: EditorState, problem?: Problem) {
  const { doc } = state;
  if (problem?.line && problem.line <= doc.lines) {
    return Decoration.set(Decoration.line({ class: "faulty-line" }).range(doc.line(problem.line).from));
  }
  if (problem?.position === undefined || !doc.length) return Decoration.none;
  const from = Math.min(problem.position, doc.length - 1);
  const to = Math.max(state.wordAt(from)?.to ?? 0, from + 1);
  return Decoration.set(Decoration.mark({ class: "fault" }).range(from, to));
}

export function Editor(props: Props) {
  const { label, text, language = "dice", hint = "", problem } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const enter = (view: EditorView) =>
      latest.current.isLong || view.state.doc.lines > 1 ? insertNewlineAndIndent(view) : true;
    const extensions = [
      history(),
      keymap.of([{ key: "Enter", run: enter, shift: insertNewlineAndIndent }, ...defaultKeymap, ...historyKeymap]),
      bracketMatching(),
      colouring(language),
      language === "toml" ? lineNumbers() : [],
      look,
      placeholder(hint),
      changing.of([]),
      EditorView.lineWrapping,
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const isTyped = docChanged && !transactions.some((one) => one.annotation(fromOutside));
        if (isTyped) latest.current.onChange(state.doc.toString());
      }),
    ];
    // In a shadow root its styles need no style element, which the security policy would refuse.
    const root = (host.current as HTMLDivElement).attachShadow({ mode: "open" });
    const view = new EditorView({ state: EditorState.create({ doc: text, extensions }), parent: root, root });
    editor.current = view;
    if (props.takesFocus) {
      view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
      view.focus();
    }
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    if (text !== view.state.doc.toString()) {
      const insert = view.state.toText(text);
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, selection: { anchor: insert.length }, annotations: fromOutside.of(true) });
    }
    const marks = marked(view.state, problem);
    const { doc } = view.state;
    view.dispatch({
      effects: changing.reconfigure([
        EditorView.decorations.of((now) => (now.state.doc === doc ? marks : Decoration.none)),
        EditorView.contentAttributes.of({
          "aria-label": label,
          "aria-invalid": String(Boolean(problem)),
          tabindex: "0",
        }),
      ]),
    });
  }, [text, problem, label]);

  return <div ref={host} class={`editor ${language} ${problem ? "invalid" : ""}`} />;
}
