import { useRef } from "preact/hooks";
import type { Asking } from "../engine/useAnswer";
import { Editor } from "../parts/Editor";
import { Remark } from "../parts/Remark";
import { change, choose, currentLink, raising, work } from "../state/store";

const hasKeyboard = matchMedia("(pointer: fine)").matches; // on a phone, focus would cover the page with one

/** The boxes to type in, each with what is to be said about it. */
export function Rolls({ asking }: { asking: Asking<"odds"> }) {
  const rolls = work.value.odds.roll;
  const focused = useRef(hasKeyboard && document.activeElement === document.body ? 0 : -1);
  const adder = useRef<HTMLButtonElement>(null);

  function add(): void {
    focused.current = rolls.length;
    choose("odds", { roll: [...rolls, ""] });
  }

  function remove(place: number): void {
    choose("odds", { roll: rolls.toSpliced(place, 1) });
    adder.current?.focus();
  }

  return (
    <div class="rolls">
      {rolls.map((text, place) => {
        const label = place ? `Roll ${place + 1}` : "Roll";
        const box = asking.last?.answer?.boxes[place];
        const edited = (to: string) => ({ roll: work.value.odds.roll.with(place, to) });
        const onRewrite = (to: string) => choose("odds", edited(to));
        return (
          <div key={place} class="roll">
            <div class="label">
              <span>{label}</span>
              {rolls.length > 1 && (
                <button type="button" class="quiet" aria-label={`Remove ${label}`} onClick={() => remove(place)}>
                  Remove
                </button>
              )}
            </div>
            <Editor
              label={label}
              text={text}
              onChange={(to) => change("odds", edited(to))}
              hint="2d6 + 1 >= 8"
              isLong={box?.isProgram}
              problem={asking.reply && box?.problem}
              takesFocus={focused.current === place}
            />
            <div class={asking.reply ? "shown" : "shown stale"} inert={!asking.reply}>
              {box?.problem && (
                <Remark remark={box.problem} onRewrite={onRewrite} onRaise={raising("odds")}>
                  {box.problem.choices?.map(({ label, value }) => (
                    <button key={label} type="button" onClick={() => choose("odds", { tool: String(value) })}>
                      {label}
                    </button>
                  ))}
                </Remark>
              )}
              {box?.notes.map((note) => (
                <Remark key={note.message} remark={note} onRewrite={onRewrite} />
              ))}
            </div>
          </div>
        );
      })}
      <div class="under">
        <button ref={adder} type="button" onClick={add}>
          Add a roll to compare
        </button>
        <a href={currentLink("examples")}>See examples</a>
      </div>
    </div>
  );
}
