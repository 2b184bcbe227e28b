/** The names that the rolls leave unset. Each is a slider, or an axis of a table. */
import type { Odds, Slider } from "../engine/protocol";
import { Group, Switch, TextField } from "../parts/fields";
import { change, choose, work } from "../state/store";
import { lookUp } from "../state/work";

const USES = { slider: "Slider", rows: "Rows", columns: "Columns" };

function Name({ slider: { name, stops, problem, ...first } }: { slider: Slider }) {
  const { rows, columns, value: values, range: ranges } = work.value.odds;
  const value = lookUp(values, name) ?? first.value;
  const setValue = (to: string) => change("odds", { value: { ...values, [name]: to } });
  const use = (name === rows && "rows") || (name === columns && "columns") || "slider";

  function setUse(to: string): void {
    const others = { rows: rows === name ? "" : rows, columns: columns === name ? "" : columns };
    choose("odds", to === "slider" ? others : { ...others, [to]: name });
  }

  return (
    <fieldset class="name" aria-label={name}>
      <div class="line">
        <code>{name}</code>
        <Switch label={`Use ${name} as`} value={use} options={USES} onChange={setUse} />
      </div>
      {use === "slider" && (
        <div class="line">
          <input
            type="range"
            aria-label={name}
            aria-valuetext={value}
            min={0}
            max={Math.max(stops.length - 1, 0)}
            value={Math.max(stops.indexOf(value), 0)}
            onInput={(event) => setValue(stops[event.currentTarget.valueAsNumber] ?? value)}
          />
          <input
            type="text"
            class="code value"
            aria-label={`Value of ${name}`}
            value={value}
            placeholder={first.value}
            onInput={(event) => setValue(event.currentTarget.value)}
          />
        </div>
      )}
      <label class="line range">
        over
        <input
          type="text"
          class="code"
          aria-label={`Range of ${name}`}
          value={lookUp(ranges, name) ?? first.range}
          placeholder={first.range}
          onInput={(event) => change("odds", { range: { ...ranges, [name]: event.currentTarget.value } })}
        />
      </label>
      {problem && use === "slider" && <p class="aside">{problem}</p>}
    </fieldset>
  );
}

export function Names({ odds: { sliders, fills } }: { odds: Odds }) {
  const { fill } = work.value.odds;
  if (!sliders.length && !fills.length) return null;
  return (
    <Group title="Names">
      {sliders.map((slider) => (
        <Name key={slider.name} slider={slider} />
      ))}
      {fills.map((name) => (
        <TextField
          key={name}
          label={name}
          kind="code"
          placeholder="as in the macro"
          value={lookUp(fill, name) ?? ""}
          onChange={(to) => change("odds", { fill: { ...fill, [name]: to } })}
        />
      ))}
    </Group>
  );
}
