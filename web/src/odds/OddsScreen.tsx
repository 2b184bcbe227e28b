import { content } from "../content";
import { useAction } from "../engine/useAction";
import { useAnswer } from "../engine/useAnswer";
import { Answer } from "../parts/Answer";
import { Progress } from "../parts/Progress";
import { Notes, Remark } from "../parts/Remark";
import { SheetView } from "../parts/SheetView";
import { currentLink, fresh, work } from "../state/store";
import { Names } from "./Names";
import { Options } from "./Options";
import { Rolls } from "./Rolls";

export function OddsScreen() {
  const state = work.value.odds;
  const isFirstExample = currentLink("odds") === fresh("odds", {});
  const asking = useAnswer("odds", state, { known: isFirstExample ? content.first : undefined });
  const card = useAction("start_card", (sheet) => location.assign(fresh("cards", sheet)));
  const { answer, problem, notes } = asking.last ?? {};
  const isFaulty = answer?.boxes.some((box) => box.problem);

  const isTable = Boolean(answer?.sliders.some(({ name }) => name === state.rows || name === state.columns));

  return (
    <div class="desk odds">
      <h1 class="unseen">Odds</h1>
      <div class="controls">
        <Rolls asking={asking} />
        {answer && <Names odds={answer} />}
      </div>
      <Answer label="Answer" of={asking}>
        {problem && <Remark remark={problem} />}
        {answer?.sheets.map((sheet, place) => (
          <SheetView key={place} sheet={sheet} given={answer.values} />
        ))}
        <Notes notes={notes} />
        {answer && !answer.sheets.length && (
          <p class="empty">
            {isFaulty ? "The odds will show once the roll can be worked out." : "Type a roll to see its exact odds."}
          </p>
        )}
        {Boolean(answer?.sheets.length) && (
          <div class="onward">
            <button type="button" class="primary" onClick={() => card.run(state)}>
              Make a card of this
            </button>
            <p class="aside">Pick any figure to cite it.</p>
          </div>
        )}
        <Progress of={card} />
      </Answer>
      <Options isMacro={Boolean(answer?.isMacro)} isTable={isTable} />
    </div>
  );
}
