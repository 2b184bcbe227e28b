import { content } from "../content";
import { CheckField, DigitsField, Group, SelectField, TextField } from "../parts/fields";
import { change, choose, work } from "../state/store";

const { percent, ...otherStyles } = content.choices.styles;
const STYLES = { "": percent ?? "", ...otherStyles };
const VIEWS = { "": "Each outcome", "at-least": "At least", "at-most": "At most" };
const DIALECTS = { "": "Whatever fits", notation: "exactdice", anydice: "AnyDice", ...content.choices.tools };

export function Options({ isMacro, isTable }: { isMacro: boolean; isTable: boolean }) {
  const state = work.value.odds;
  return (
    <div class="controls options">
      <Group title="Options">
        <div class="pairs">
          <SelectField
            label="Figures"
            value={state.style}
            options={STYLES}
            onChange={(style) => choose("odds", { style })}
          />
          <DigitsField value={state.digits} onChange={(digits) => change("odds", { digits })} />
          {!isTable && (
            <SelectField
              label="Chart"
              value={state.view}
              options={VIEWS}
              onChange={(view) => choose("odds", { view })}
            />
          )}
          <SelectField
            label="Read as"
            value={state.dialect}
            options={DIALECTS}
            onChange={(dialect) => choose("odds", { dialect })}
          />
          {(state.style === "count" || state.outOf) && (
            <TextField
              label="Out of"
              kind="number"
              value={state.outOf}
              onChange={(outOf) => change("odds", { outOf })}
            />
          )}
          {(isMacro || state.pick) && (
            <TextField
              label="Which roll"
              kind="number"
              placeholder="the first"
              value={state.pick}
              onChange={(pick) => change("odds", { pick })}
            />
          )}
        </div>
        <CheckField
          label="Every outcome, however many"
          value={state.full}
          onChange={(full) => choose("odds", { full })}
        />
        <CheckField
          label="Allow ten times the work"
          value={state.raised}
          onChange={(raised) => choose("odds", { raised })}
        />
      </Group>
    </div>
  );
}
