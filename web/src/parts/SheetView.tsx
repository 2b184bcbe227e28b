import { useMemo } from "preact/hooks";
import type { Sheet } from "../engine/protocol";
import { ChartView } from "./ChartView";
import { TableView } from "./TableView";

const LONG_TITLE = 50; // characters

/** It is laid out once for each answer, and not again at every keystroke. */
export function SheetView({ sheet, given }: { sheet: Sheet; given?: string }) {
  return useMemo(() => laidOut(sheet, given), [sheet, given]);
}

function laidOut(sheet: Sheet, given?: string) {
  return (
    <article class="sheet">
      <h2 class={sheet.title.length > LONG_TITLE ? "long" : ""}>
        {sheet.title} {given && <small>with {given}</small>}
      </h2>
      {sheet.opening.map((text) => (
        <p key={text} class="reading">
          {text}
        </p>
      ))}
      {sheet.blocks.map((block, place) =>
        block.kind === "table" ? <TableView key={place} table={block} /> : <ChartView key={place} chart={block} />,
      )}
      {sheet.closing.map((text) => (
        <p key={text} class="aside">
          {text}
        </p>
      ))}
    </article>
  );
}
