import { useEffect, useMemo } from "preact/hooks";
import { content } from "../content";
import type { Asking } from "../engine/useAnswer";
import { Answer } from "../parts/Answer";
import { Notes } from "../parts/Remark";
import { work } from "../state/store";

/** The very pages of the PDF. Each is an image, in which no script can run. */
export function Pages({ asking }: { asking: Asking<"pages"> }) {
  const answer = asking.last?.answer;
  const addresses = useMemo(
    () => answer?.pages.map(({ svg }) => URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }))) ?? [],
    [answer],
  );
  useEffect(() => () => addresses.forEach(URL.revokeObjectURL), [addresses]);
  const standIn = content.gallery.find(({ name }) => name === work.value.cards.sheet);

  return (
    <Answer label="Pages" of={asking} doing="Setting the pages" class="pages">
      <Notes notes={asking.last?.notes} />
      {answer && answer.count > addresses.length && (
        <Notes notes={[`There are ${answer.count} pages. Those that are alike are shown once.`]} />
      )}
      {!asking.last && standIn && <img {...standIn.picture} alt="" class={standIn.kind} />}
      {addresses.map((address, place) => (
        <img
          key={place}
          src={address}
          class={answer?.areCards ? "card" : ""}
          alt={`${answer?.title}, page ${answer?.pages[place]?.number} of ${answer?.count}`}
        />
      ))}
    </Answer>
  );
}
