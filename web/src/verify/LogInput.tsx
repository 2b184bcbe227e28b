import { useEffect, useState } from "preact/hooks";
import { content } from "../content";
import { FileButton } from "../parts/fields";
import { choose, notice } from "../state/store";
import { log, paste, setLog, take } from "./log";

const LONGEST_SHOWN = 100_000; // characters; a longer paste would slow the box, and is held as a file

/** What was chosen about one file says nothing about the next. */
async function open(files: File[]): Promise<void> {
  if (!files.length) return;
  setLog();
  choose("verify", { choice: {} });
  await take(files);
}

async function tryExample(): Promise<void> {
  const response = await fetch(content.log).catch(() => undefined);
  if (!response?.ok) {
    notice.value = "The example could not be downloaded. Check your connection, and try again.";
    return;
  }
  paste(await response.text());
  choose("verify", { roll: "", choice: { by: "player" } });
}

export function LogInput() {
  const [isOver, setOver] = useState(false);
  const { files, pasted } = log.value;

  useEffect(() => {
    // A file may be dropped anywhere, since a near miss would make the browser leave the page to open it.
    const listening = new AbortController();
    function follow(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") open([...event.dataTransfer.files]);
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) window.addEventListener(type, follow, listening);
    return () => listening.abort();
  }, []);

  function clear(): void {
    setLog();
    choose("verify", { choice: {} });
  }

  const isHeld = files.length > 0 && (!pasted || pasted.length > LONGEST_SHOWN);
  return (
    <div class="field">
      <div class="label">
        <label for="log">Log</label>
        {files.length > 0 && (
          <button type="button" class="quiet" onClick={clear}>
            Forget this log
          </button>
        )}
      </div>
      <div class={isOver ? "drop over" : "drop"}>
        {isHeld ? (
          <output id="log">{files.map((file) => file.name).join(", ")}</output>
        ) : (
          <textarea
            id="log"
            rows={7}
            spellcheck={false}
            placeholder="Paste rolls here, or drop a file"
            value={pasted}
            onInput={(event) => paste(event.currentTarget.value)}
          />
        )}
      </div>
      <div class="under">
        <FileButton label="Choose a file" multiple onChoose={open} />
        {files.length === 0 && (
          <button type="button" class="quiet" onClick={tryExample}>
            Try an example
          </button>
        )}
      </div>
    </div>
  );
}
