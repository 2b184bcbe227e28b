import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ask } from "./engine";
import type { Job, Jobs, Reply } from "./protocol";

export interface Asking<J extends Job> {
  /** The reply to the request as it now stands. */
  reply?: Reply<J>;
  /** The latest reply to any request. It may hold a place or keep a control in view, but is no answer. */
  last?: Reply<J>;
  isWaiting: boolean;
  /** Why there is no reply. */
  failure?: string;
  retry(): void;
}

/** Asks again whenever the request changes. With none it asks nothing, and with a `known` reply it has no need to. */
export function useAnswer<J extends Job>(
  job: J,
  request: Jobs[J]["request"] | undefined,
  { files, known }: { files?: File[]; known?: Reply<J> } = {},
): Asking<J> {
  const [attempt, setAttempt] = useState(0);
  const turn = useMemo(() => ({ request }), [JSON.stringify(request), files, attempt]);
  const [settled, setSettled] = useState<{ turn?: object; failure?: string; reply?: Reply<J> }>({});

  useLayoutEffect(() => {
    if (known) setSettled({ turn, reply: known });
    if (known || !turn.request) return;
    const control = new AbortController();
    ask(job, turn.request, { unwanted: control.signal, files }).then(
      (reply) => control.signal.aborted || setSettled({ turn, reply }),
      (error: Error) => control.signal.aborted || setSettled(({ reply }) => ({ turn, reply, failure: error.message })),
    );
    return () => control.abort();
  }, [turn]);

  const isCurrent = settled.turn === turn;
  const failure = isCurrent ? settled.failure : undefined;
  return {
    reply: isCurrent && !failure ? settled.reply : undefined,
    last: settled.reply,
    isWaiting: Boolean(request) && !isCurrent,
    failure,
    retry: () => setAttempt(attempt + 1),
  };
}
