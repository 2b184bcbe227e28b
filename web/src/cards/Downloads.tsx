import { useAction } from "../engine/useAction";
import { Progress } from "../parts/Progress";
import { work } from "../state/store";

function save({ name, base64 }: { name: string; base64: string }): void {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function Downloads({ isPossible }: { isPossible: boolean }) {
  const state = work.value.cards;
  const download = useAction("download", save);
  const others = { png: "PNG", markdown: "Markdown", latex: "LaTeX", source: state.program ? "Program" : "Sheet file" };
  return (
    <section class="downloads" aria-label="Downloads">
      <button
        type="button"
        class="primary"
        disabled={!isPossible}
        onClick={() => download.run({ ...state, format: "pdf" })}
      >
        Download PDF
      </button>
      {Object.entries(others).map(([format, name]) => (
        <button
          key={format}
          type="button"
          aria-label={`Download ${name}`}
          onClick={() => download.run({ ...state, format })}
        >
          {name}
        </button>
      ))}
      <Progress of={download} doing="Making the file" />
    </section>
  );
}
