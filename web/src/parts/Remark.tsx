import type { ComponentChildren } from "preact";
import type { Note, Problem } from "../engine/protocol";

interface Props {
  remark: Note | Problem;
  onRewrite?(text: string): void;
  /** Given unless the limits are raised already. */
  onRaise?(): void;
  children?: ComponentChildren;
}

/** A note or an error, with a button for each thing that it suggests. */
export function Remark({ remark, onRewrite, onRaise, children }: Props) {
  const isProblem = "overLimit" in remark;
  return (
    <div class={isProblem ? "remark problem" : "remark"} role={isProblem ? "alert" : "note"}>
      <p>{remark.message}</p>
      <div class="offers">
        {onRewrite &&
          remark.remedies.map(({ part, purpose, text }) => (
            <button key={text} type="button" onClick={() => onRewrite(text)}>
              <code>{part}</code> {purpose}
            </button>
          ))}
        {isProblem && remark.overLimit && onRaise && (
          <button type="button" onClick={onRaise}>
            Raise the limits tenfold
          </button>
        )}
        {children}
      </div>
    </div>
  );
}

export function Notes({ notes = [] }: { notes?: string[] }) {
  return (
    <>
      {notes.map((message) => (
        <Remark key={message} remark={{ message, remedies: [] }} />
      ))}
    </>
  );
}
