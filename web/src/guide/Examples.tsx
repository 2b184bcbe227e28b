import { content } from "../content";
import { currentLink, fresh } from "../state/store";

export function Examples() {
  return (
    <div class="examples">
      <h1>Examples</h1>
      <p class="lead">
        Mechanics from published games, each of which belongs to its publisher. Pick one to see its odds, and change it.
        The <a href={currentLink("notation")}>notation</a> explains every form.
      </p>
      <ul>
        {content.examples.map(({ title, about, odds }) => (
          <li key={about + title}>
            <a href={fresh("odds", odds)}>
              <strong>{title}</strong> <span>{about}</span> <code>{odds.roll}</code>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}
