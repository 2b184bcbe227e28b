import { useEffect, useState } from "preact/hooks";
import { loading, stop } from "../engine/engine";

const NOTICEABLE = 400; // milliseconds

interface Props {
  of: { isWaiting: boolean; failure?: string; retry(): void };
  doing?: string;
}

/** What stands in for an answer that has not come: how the wait is going, or why it ended. */
export function Progress({ of: { isWaiting, failure, retry }, doing = "Working it out" }: Props) {
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    setLong(false);
    if (!isWaiting) return;
    const timer = setTimeout(() => setLong(true), NOTICEABLE);
    return () => clearTimeout(timer);
  }, [isWaiting]);

  if (failure) {
    return (
      <div class="progress" role="alert">
        <p>{failure}</p>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </div>
    );
  }
  if (!isWaiting || !isLong) return null;
  const load = loading.value;
  const isDownloading = load && load.share < 1;
  return (
    <div class="progress">
      <p role="status">{load ? `Loading the ${load.title}` : doing}…</p>
      {isDownloading ? (
        <progress key="known" aria-label="Downloaded" value={load.share} />
      ) : (
        <progress aria-label="Busy" />
      )}
      {!load && (
        <button type="button" onClick={stop}>
          Stop
        </button>
      )}
    </div>
  );
}
