import { useState } from "preact/hooks";
import { useAnswer } from "../engine/useAnswer";
import { Editor } from "../parts/Editor";
import { Switch } from "../parts/fields";
import { Remark } from "../parts/Remark";
import { change, currentLink, raising, work } from "../state/store";
import { CardForm } from "./CardForm";
import { Downloads } from "./Downloads";
import { Pages } from "./Pages";

/** Once the text is edited it holds all that the form had changed. */
const IN_THE_TEXT = { sheet: "", set: {}, title: "", size: "", theme: "", language: "" };

export function hasCard(): boolean {
  const { sheet, text, program } = work.value.cards;
  return Boolean(sheet || text || program);
}

export function CardScreen() {
  const state = work.value.cards;
  const [way, setWay] = useState("form");
  const form = useAnswer("form", state.program ? undefined : state);
  const pages = useAnswer("pages", state);
  const problem = pages.reply?.problem;

  const isAsTyped = JSON.stringify({ ...state, ...IN_THE_TEXT }) === JSON.stringify(state);
  const text = isAsTyped ? state.text : (form.reply?.answer?.text ?? (form.reply && state.text));

  function source() {
    // An empty text would be no card at all, and the gallery would take the editor's place.
    if (state.program) {
      return (
        <Editor
          key="program"
          label="Program"
          isLong
          text={state.program}
          onChange={(to) => change("cards", { program: to || "\n" })}
        />
      );
    }
    if (!text) return <p class="aside">The file will show in a moment.</p>;
    const onChange = (to: string) => change("cards", { ...IN_THE_TEXT, text: to || "\n" });
    return (
      <Editor key="file" label="Sheet file" language="toml" isLong text={text} problem={problem} onChange={onChange} />
    );
  }

  return (
    <div class={`desk cards ${way}`}>
      <h1 class="unseen">Your card</h1>
      <div class="controls">
        <div class="under">
          <a href={currentLink("gallery")}>← All cards</a>
          <Switch label="Edit in" value={way} options={{ form: "Form", text: "Text" }} onChange={setWay} />
        </div>
        {way === "text" ? source() : <CardForm form={form.last?.answer} />}
      </div>
      <div class="result">
        <Downloads isPossible={!problem} />
        {problem && (
          <Remark
            remark={{ ...problem, message: (way === "form" && problem.brief) || problem.message }}
            onRaise={raising("cards")}
          />
        )}
        <Pages asking={pages} />
      </div>
    </div>
  );
}
