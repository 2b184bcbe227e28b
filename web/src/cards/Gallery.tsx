import { content } from "../content";
import { useAction } from "../engine/useAction";
import { FileButton } from "../parts/fields";
import { Progress } from "../parts/Progress";
import { currentLink, fresh } from "../state/store";
import { hasCard } from "./CardScreen";

const SHELVES = { card: "Cards", screen: "Panels for a GM screen", sheet: "Reference sheets" };

function OpenFile() {
  const opening = useAction("open_card", (card) => location.assign(fresh("cards", card)));
  return (
    <div class="open">
      <FileButton label="Open a sheet file" onChoose={([file]) => file && opening.run({ file: file.name }, [file])} />
      <Progress of={opening} doing="Reading the file" />
    </div>
  );
}

export function Gallery() {
  return (
    <div class="gallery">
      <h1>Start from a card</h1>
      <p class="lead">
        Pick one, put in your own numbers and print it. Or <a href={currentLink("odds")}>work out a roll</a> and make a
        card of its table
        {hasCard() ? (
          <>
            , or <a href={currentLink("cards")}>go on with your card</a>.
          </>
        ) : (
          "."
        )}
      </p>
      <OpenFile />
      {Object.entries(SHELVES).map(([kind, heading]) => (
        <section key={kind} class={`shelf of-${kind}s`}>
          <h2>{heading}</h2>
          <ul>
            {content.gallery
              .filter((entry) => entry.kind === kind)
              .map(({ name, title, description, picture }) => (
                <li key={name}>
                  <a href={fresh("cards", { sheet: name })}>
                    <img {...picture} alt="" loading={kind === "card" ? "eager" : "lazy"} />
                    <strong>{title}</strong> <span>{description}</span>
                  </a>
                </li>
              ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
