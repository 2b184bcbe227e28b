import { content } from "../content";
import type { Citation } from "../engine/protocol";
import { CopyButton } from "../parts/CopyButton";
import { choose } from "../state/store";

const STYLES: Record<string, string> = { ...content.choices.styles, formula: "Formula", "": "Text" };

/** A figure in each style, and its markers. */
export function Forms({ citation: { style, styles, markers, reading } }: { citation: Citation }) {
  return (
    <article class="sheet citation">
      <h2>{styles.find(({ name }) => name === style)?.text}</h2>
      {reading && <p class="reading">Read as: {reading}.</p>}
      <h3>As text</h3>
      <ul class="forms">
        {styles.map(({ name, text }) => (
          <li key={name}>
            <label>
              <input
                type="radio"
                name="style"
                checked={name === style}
                onChange={() => choose("cite", { style: name })}
              />
              {STYLES[name]}
            </label>
            <span class="figure">{text || <span class="aside">in the names, with no values put in</span>}</span>
            {text && <CopyButton text={() => text} what={`as ${STYLES[name]}`} />}
          </li>
        ))}
      </ul>
      <h3>As a marker</h3>
      <p class="aside">
        {markers.length ? (
          <>
            Put one in your manuscript, and <code>exactdice cite</code> keeps the figure true to its roll.
          </>
        ) : (
          "A marker needs the roll that gives this figure. Type that in the box."
        )}
      </p>
      <ul class="forms">
        {markers.map(({ name, text }) => (
          <li key={name}>
            <span>{name}</span>
            <code>{text}</code>
            <CopyButton text={() => text} what={`the ${name} marker`} />
          </li>
        ))}
      </ul>
    </article>
  );
}
