import { useAnswer } from "../engine/useAnswer";
import { Answer } from "../parts/Answer";
import { Editor } from "../parts/Editor";
import { DigitsField, Group, TextField } from "../parts/fields";
import { Notes, Remark } from "../parts/Remark";
import { change, choose, currentLink, raising, work } from "../state/store";
import { lookUp } from "../state/work";
import { Forms } from "./Forms";

export function CiteScreen() {
  const state = work.value.cite;
  const asking = useAnswer("cite", state);
  const { answer, notes } = asking.last ?? {};
  const problem = asking.last?.problem ?? answer?.problem;
  const onRewrite = (roll: string) => choose("cite", { roll });

  return (
    <div class="desk cite">
      <h1 class="unseen">Cite</h1>
      <div class="controls">
        <div class="roll">
          <div class="label">Figure to cite</div>
          <Editor
            label="Figure to cite"
            text={state.roll}
            hint="2d6 + 1 >= 8"
            problem={asking.reply && problem}
            onChange={(roll) => change("cite", { roll, chance: "", number: "" })}
          />
          <p class="aside">
            A test gives its chance, and any other roll its mean. Or pick a figure from a table under{" "}
            <a href={currentLink("odds")}>Odds</a>.
          </p>
        </div>
        <Group title="Options">
          <div class="pairs">
            {answer?.names.map(({ name, value }) => (
              <TextField
                key={name}
                label={name}
                kind="code"
                value={lookUp(state.value, name) ?? value}
                onChange={(to) => change("cite", { value: { ...state.value, [name]: to } })}
              />
            ))}
            <DigitsField value={state.digits} onChange={(digits) => change("cite", { digits })} />
            <TextField
              label="Count out of"
              kind="number"
              placeholder="the fewest"
              value={state.outOf}
              onChange={(outOf) => change("cite", { outOf })}
            />
          </div>
        </Group>
      </div>
      <Answer label="Citation" of={asking}>
        {problem && <Remark remark={problem} onRewrite={onRewrite} onRaise={raising("cite")} />}
        {answer && answer.styles.length > 0 && <Forms citation={answer} />}
        {answer?.notes.map((note) => (
          <Remark key={note.message} remark={note} onRewrite={onRewrite} />
        ))}
        <Notes notes={notes} />
      </Answer>
    </div>
  );
}
