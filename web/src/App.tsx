import { useLayoutEffect, useRef } from "preact/hooks";
import { CardScreen, hasCard } from "./cards/CardScreen";
import { Gallery } from "./cards/Gallery";
import { CiteScreen } from "./cite/CiteScreen";
import { content } from "./content";
import { loading } from "./engine/engine";
import { Examples } from "./guide/Examples";
import { Notation } from "./guide/Notation";
import { OddsScreen } from "./odds/OddsScreen";
import { CopyButton } from "./parts/CopyButton";
import { EarlierWork } from "./parts/EarlierWork";
import { offline } from "./state/offline";
import { currentLink, notice, screen } from "./state/store";
import type { Screen } from "./state/work";
import { VerifyScreen } from "./verify/VerifyScreen";

const TABS = {
  odds: "Odds",
  cards: "Cards",
  verify: "Verify",
  cite: "Cite",
  examples: "Examples",
  notation: "Notation",
};

const SCREENS = {
  odds: OddsScreen,
  cards: () => (hasCard() ? <CardScreen /> : <Gallery />),
  gallery: Gallery,
  verify: VerifyScreen,
  cite: CiteScreen,
  examples: Examples,
  notation: Notation,
};

function Notices() {
  return (
    <>
      {notice.value && (
        <div class="notice" role="alert">
          <p>{notice.value}</p>
          <button
            type="button"
            onClick={() => {
              notice.value = "";
            }}
          >
            Dismiss
          </button>
        </div>
      )}
      {offline.value === "outdated" && (
        <div class="notice" role="status">
          <p>A new version of exactdice is ready. Your work will stay.</p>
          <button type="button" onClick={() => location.reload()}>
            Reload
          </button>
        </div>
      )}
    </>
  );
}

function LoadingLine() {
  const load = loading.value;
  return load && <progress class="loading" aria-label={`Loading the ${load.title}`} value={load.share} />;
}

export function App() {
  const Shown = SCREENS[screen.value];
  const tab = screen.value === "gallery" ? "cards" : screen.value;
  const main = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    document.title = `${TABS[tab]} · exactdice`;
    window.scrollTo(0, 0);
    // If the link that led here is gone, the keyboard goes on from the new screen.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [screen.value, hasCard()]);

  return (
    <>
      <header>
        <a class="brand" href={currentLink("odds")}>
          <img src="icon.svg" alt="" width={28} height={28} />
          exactdice
        </a>
        <nav aria-label="Screens">
          {Object.entries(TABS).map(([name, title]) => (
            <a key={name} href={currentLink(name as Screen)} aria-current={name === tab ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <CopyButton text={() => new URL(currentLink(), location.href).href} what="link" isNamed />
        <LoadingLine />
      </header>
      <main ref={main} tabIndex={-1}>
        <Notices />
        <EarlierWork />
        <Shown />
      </main>
      <footer>
        Every figure is exact until it is printed, and is worked out on this device.
        {offline.value === "ready" && " Ready to work offline."} <a href={content.licences}>Licences</a>
      </footer>
    </>
  );
}
