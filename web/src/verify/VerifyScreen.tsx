import { useAnswer } from "../engine/useAnswer";
import { Answer } from "../parts/Answer";
import { CheckField, Group, SelectField, TextField } from "../parts/fields";
import { Notes, Remark } from "../parts/Remark";
import { SheetView } from "../parts/SheetView";
import { change, raising, work } from "../state/store";
import { LogInput } from "./LogInput";
import { log } from "./log";
import { Question } from "./Question";

/** How the file is read, each with an example. The answer to a question goes here, where it can be changed. */
const READING = {
  column: ["Column of rolls", "name, or 2, 3"],
  count_column: ["Column of counts", "name or number"],
  worksheet: ["Worksheet", "name, or all"],
  total: ["Number of rolls", "for percentages"],
  where: ["Only rows where", "player=Bo"],
} as const;
const KINDS = { "": "Whatever fits", rolls: "Rolls", tallies: "Tallies", chances: "Chances" };

function Welcome() {
  return (
    <div class="sheet">
      <h2>Are these dice fair?</h2>
      <p class="reading">Give a log of play or a simulator’s output, and it is tested against the exact odds.</p>
      <ul class="reading">
        <li>Chat from Roll20, Foundry, Avrae and other bots</li>
        <li>A list of rolls or a tally, as text, CSV, JSON or an Excel workbook</li>
        <li>
          The files of a Foundry world’s <code>data/messages</code> folder
        </li>
      </ul>
      <p class="aside">The log is read in this browser. Nothing is uploaded, and a link never holds it.</p>
    </div>
  );
}

export function VerifyScreen() {
  const state = work.value.verify;
  const { choice } = state;
  const { files } = log.value;
  const asking = useAnswer("verify", files.length ? { ...state, files: files.map((file) => file.name) } : undefined, {
    files,
  });
  const { answer, problem: asSaid, notes } = (files.length && asking.last) || {};
  const named = `${files[0]?.name}: `; // which the box shows already
  const problem = asSaid?.message.startsWith(named)
    ? { ...asSaid, message: asSaid.message.slice(named.length) }
    : asSaid;
  const setting = (name: string) => ({
    value: choice[name] ?? "",
    onChange: (to: string) => change("verify", { choice: { ...choice, [name]: to } }),
  });

  return (
    <div class="desk verify">
      <h1 class="unseen">Verify</h1>
      <div class="controls">
        <LogInput />
        <div class="rolled">
          <TextField
            label="What was rolled"
            about="Leave it empty if the log names its dice"
            kind="code"
            placeholder="such as 4d6kh3"
            value={state.roll}
            onChange={(roll) => change("verify", { roll })}
          />
        </div>
        <Group title="Options">
          <CheckField label={`Test each ${choice.by || "player"} apart`} on="player" {...setting("by")} />
          <CheckField label="Skip what cannot be read" {...setting("skip_unreadable")} />
          <CheckField label="The rolls were sorted" {...setting("unordered")} />
          <details open={["kind", ...Object.keys(READING)].some((name) => name in choice)}>
            <summary>Rows and columns</summary>
            <div class="pairs">
              {Object.entries(READING).map(([name, [label, example]]) => (
                <TextField key={name} label={label} placeholder={example} {...setting(name)} />
              ))}
              <SelectField label="The file holds" options={KINDS} {...setting("kind")} />
            </div>
          </details>
        </Group>
      </div>
      <Answer label="Verdict" of={asking} doing="Reading the log" class={`paper ${answer?.verdict ?? ""}`}>
        {!files.length && <Welcome />}
        {problem?.choices?.length ? (
          <Question message={problem.message} choices={problem.choices} />
        ) : (
          problem && <Remark remark={problem} onRaise={raising("verify")} />
        )}
        {answer && <SheetView sheet={answer.sheet} />}
        <Notes notes={notes} />
      </Answer>
    </div>
  );
}
