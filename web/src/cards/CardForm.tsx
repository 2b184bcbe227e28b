import { useState } from "preact/hooks";
import { content } from "../content";
import type { Form } from "../engine/protocol";
import { Group, SelectField, TextField } from "../parts/fields";
import { change, choose, work } from "../state/store";
import { lookUp } from "../state/work";

const { sizes, themes, languages } = content.choices;
const PAPERS = {
  "": "Pages of its own size",
  a4: "A4, with crop marks",
  letter: "Letter, with crop marks",
  bleed: "With bleed, for a print shop",
};

/** The file's own title shows until it is changed. While the field is empty, that title still holds. */
function Title({ own }: { own: string }) {
  const [isCleared, setCleared] = useState(false);
  const { title } = work.value.cards;
  function edit(to: string): void {
    setCleared(!to);
    change("cards", { title: to });
  }
  return (
    <TextField
      label="Title"
      value={title || (isCleared ? "" : own)}
      placeholder={own}
      onChange={edit}
      onBlur={() => setCleared(false)}
    />
  );
}

export function CardForm({ form: lastForm }: { form?: Form }) {
  const state = work.value.cards;
  const form = state.program ? undefined : lastForm;
  const isImposed = state.paper && state.paper !== "bleed";
  return (
    <>
      <Title own={form?.title ?? ""} />
      {form && form.settings.length > 0 && (
        <Group title="Your numbers">
          <p class="aside">
            Rows and columns take a range such as <code>2..6</code> or <code>6..12 by 2</code>, or a list such as{" "}
            <code>2, 4, 6</code>. The rule itself, and the card’s wording, are under Text.
          </p>
          <div class="pairs">
            {form.settings.map(({ key, label, where, value, fault }) => (
              <TextField
                key={key}
                label={label}
                about={where}
                fault={fault}
                kind="code"
                placeholder={value}
                value={lookUp(state.set, key) ?? value}
                onChange={(to) => change("cards", { set: { ...state.set, [key]: to } })}
              />
            ))}
          </div>
        </Group>
      )}
      <Group title="Look">
        <SelectField
          label="Size"
          value={state.size || form?.size || "a4"}
          options={sizes}
          onChange={(size) => choose("cards", { size })}
        />
        <div class="pairs">
          <SelectField
            label="Theme"
            value={state.theme || form?.theme || "classic"}
            options={themes}
            onChange={(theme) => choose("cards", { theme })}
          />
          <SelectField
            label="Language"
            value={state.language || form?.language || "en"}
            options={languages}
            onChange={(language) => choose("cards", { language })}
          />
        </div>
        {state.language && state.language !== "en" && (
          <p class="aside">
            A language sets how numbers and exactdice’s own words print. The card’s text is yours to translate, under
            Text.
          </p>
        )}
      </Group>
      <Group title="Printing">
        <div class="pairs uneven">
          <SelectField
            label="Paper"
            value={state.paper}
            options={PAPERS}
            onChange={(paper) => choose("cards", { paper })}
          />
          {isImposed && (
            <TextField
              label="Copies"
              kind="number"
              placeholder="1"
              value={state.copies}
              onChange={(copies) => change("cards", { copies })}
            />
          )}
        </div>
        {isImposed && (
          <p class="aside">Print at 100%, not “fit to page”. Cut out the two sides of a card as one, and fold.</p>
        )}
      </Group>
    </>
  );
}
