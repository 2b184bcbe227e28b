/** A table of figures. Each is a link to its citation; the table is one stop for Tab, and the arrows move within it. */
import type { Cell, Table } from "../engine/protocol";
import { fresh, work } from "../state/store";

const MOVES: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function move(event: KeyboardEvent): void {
  const cell = (event.target as Element).closest("td");
  const step = MOVES[event.key];
  if (!cell || !step || event.altKey) return;
  const row = cell.parentElement as HTMLTableRowElement;
  const rows = (row.parentElement as HTMLTableSectionElement).rows;
  const [across, down] = step;
  let [x, y] = [cell.cellIndex + across, row.sectionRowIndex + down];
  while (rows[y]?.cells[x] && !rows[y]?.cells[x]?.querySelector("a")) [x, y] = [x + across, y + down];
  rows[y]?.cells[x]?.querySelector("a")?.focus();
  event.preventDefault();
}

function Figure({ cell, isStop }: { cell: Cell; isStop: boolean }) {
  const text = cell.strong ? <strong>{cell.text}</strong> : cell.text;
  const { style, digits, outOf } = work.peek().odds;
  return (
    <>
      {cell.cite ? (
        <a
          href={fresh("cite", { roll: "", style, digits, outOf, ...cell.cite })}
          title="Cite this figure"
          tabIndex={isStop ? 0 : -1}
        >
          {text}
        </a>
      ) : (
        text
      )}
      {cell.sign && <span class="sign">{cell.sign}</span>}
    </>
  );
}

/** One row with no label is a few figures that stand alone, and they are set large. */
function Headline({ table }: { table: Table }) {
  return (
    <dl class="headline">
      {table.rows[0]?.cells.map((cell, x) => (
        <div key={x}>
          <dt>{table.header[0]?.[x]?.[0]}</dt>
          <dd>
            <Figure cell={cell} isStop />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Grid({ table }: { table: Table }) {
  const { stub, header, rows, wordy } = table;
  const first = rows.flatMap((row) => row.cells).find((cell) => cell.cite);
  return (
    // A box that scrolls must be reachable by keyboard.
    <div class="scroll" tabIndex={first ? undefined : 0}>
      <table onKeyDown={move}>
        <thead>
          {header.map((headings, depth) => {
            const isLast = depth === header.length - 1;
            return (
              <tr key={depth}>
                {stub.map((text, x) =>
                  isLast && text ? (
                    <th key={x} scope="col" class="left">
                      {text}
                    </th>
                  ) : (
                    <td key={x} />
                  ),
                )}
                {headings.map(([text, columns], x) => {
                  if (!text) return <td key={x} colSpan={columns} />;
                  return (
                    <th key={x} scope="col" colSpan={columns} class={isLast ? (wordy[x] ? "left" : "") : "spanning"}>
                      {text}
                    </th>
                  );
                })}
              </tr>
            );
          })}
        </thead>
        <tbody>
          {rows.map(({ labels, cells }, y) => (
            <tr key={y}>
              {labels.map((text, x) =>
                text ? (
                  <th key={`label ${x}`} scope="row" class="left">
                    {text}
                  </th>
                ) : (
                  <td key={`label ${x}`} />
                ),
              )}
              {cells.map((cell, x) => (
                <td key={x} class={wordy[x] ? "left" : ""} style={{ background: cell.tint ?? "" }}>
                  <Figure cell={cell} isStop={cell === first} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function TableView({ table }: { table: Table }) {
  const isHeadline = !table.stub.length && table.rows.length === 1 && table.header.length === 1;
  return (
    <div class="table">
      {table.title && <h3>{table.title}</h3>}
      {table.caption && <p class="aside">{table.caption}</p>}
      {isHeadline ? <Headline table={table} /> : <Grid table={table} />}
      {table.notes.map((note) => (
        <p key={note} class="aside">
          {note}
        </p>
      ))}
    </div>
  );
}
