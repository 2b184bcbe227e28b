import type { ComponentChildren } from "preact";
import type { Job } from "../engine/protocol";
import type { Asking } from "../engine/useAnswer";
import { Progress } from "./Progress";

interface Props {
  label: string;
  of: Asking<Job>;
  doing?: string;
  class?: string;
  children: ComponentChildren;
}

/** The place of an answer. One to an earlier question goes out of sight and reach, and only keeps the page still. */
export function Answer({ label, of, doing, children, class: look = "paper" }: Props) {
  const isStale = of.isWaiting || Boolean(of.failure);
  return (
    <section class={`answer ${look}`} aria-label={label} aria-busy={of.isWaiting}>
      <Progress of={of} doing={doing} />
      <div class={isStale ? "shown stale" : "shown"} inert={isStale}>
        {children}
      </div>
    </section>
  );
}
