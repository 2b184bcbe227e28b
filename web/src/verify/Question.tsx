import type { Choice } from "../engine/protocol";
import { choose, work } from "../state/store";

function pick({ argument, value }: Choice): void {
  const { choice } = work.value.verify;
  if (argument === "die") document.querySelector<HTMLElement>(".rolled input")?.focus();
  else choose("verify", { choice: { ...choice, [argument]: String(value ?? "") } });
}

/** For a file that could be read in several ways. */
export function Question({ message, choices }: { message: string; choices: Choice[] }) {
  return (
    <fieldset class="question">
      <legend>How should this be read?</legend>
      <p>{message}</p>
      <div class="offers">
        {choices.map((choice) => (
          <button key={choice.label} type="button" onClick={() => pick(choice)}>
            {choice.value === null ? `Say ${choice.label}` : choice.label}
          </button>
        ))}
      </div>
    </fieldset>
  );
}
