import { content } from "../content";
import { fresh } from "../state/store";

/** The examples in the reference are buttons, which builder/reference.py makes. */
function tryExample(event: MouseEvent): void {
  const { roll, dialect = "" } = (event.target as HTMLElement).dataset;
  if (roll) location.assign(fresh("odds", { roll: [roll], dialect }));
}

function jumpTo(place: number): void {
  const heading = document.getElementById(`section-${place}`);
  heading?.scrollIntoView();
  heading?.focus();
}

export function Notation() {
  return (
    <div class="desk notation">
      <nav class="controls contents" aria-label="Contents">
        {content.reference.map(({ title }, place) => (
          <button key={title} type="button" class="quiet" onClick={() => jumpTo(place)}>
            {title}
          </button>
        ))}
      </nav>
      <div class="paper prose" onClickCapture={tryExample}>
        <h1>Notation</h1>
        <p>
          Pick any example to try it. The result of a test is its chance, and that of any other roll is its mean. Words
          such as <code>--set</code> are for the command line; here an unset name becomes a slider.
        </p>
        {content.reference.map(({ title, html }, place) => (
          <section key={title}>
            <h2 id={`section-${place}`} tabIndex={-1}>
              {title}
            </h2>
            {/* The project's own docs, rendered by the build. No other text is ever set as HTML. */}
            <div dangerouslySetInnerHTML={{ __html: html }} />
          </section>
        ))}
      </div>
    </div>
  );
}
