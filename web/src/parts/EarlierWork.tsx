import { content } from "../content";
import { viewOf } from "../state/links";
import { currentLink, earlier, screen } from "../state/store";
import type { Work } from "../state/work";

function described(link: string): string {
  const state: Partial<Work["cards"] & { roll: string | string[] }> = viewOf(link).state;
  const title = /^title = "(.*)"/m.exec(state.text ?? "")?.[1]?.replace(/\\(["\\])/g, "$1");
  const builtIn = content.gallery.find(({ name }) => name === state.sheet)?.title;
  return [state.roll].flat().join(" against ") || state.title || title || builtIn || state.program || "Untitled";
}

/** The visitor's own work on this screen, where a link, an example or another card has taken its place. */
export function EarlierWork() {
  const name = screen.value === "gallery" ? "cards" : screen.value;
  const links = earlier.value.filter((link) => viewOf(link).screen === name && link !== currentLink());
  if (!links.length) return null;
  return (
    <details class="earlier">
      <summary>Your earlier work is kept</summary>
      <ul>
        {links.map((link) => (
          <li key={link}>
            <a href={link}>{described(link)}</a>
          </li>
        ))}
      </ul>
    </details>
  );
}
