import { useState } from "preact/hooks";
import { ask } from "./engine";
import type { Job, Jobs } from "./protocol";

/** For a question that a button asks, such as a download. `done` gets the answer. */
export function useAction<J extends Job>(job: J, done: (answer: Jobs[J]["answer"]) => void) {
  const [state, setState] = useState<{ request?: Jobs[J]["request"]; failure?: string }>({});

  async function run(request: Jobs[J]["request"]): Promise<void> {
    setState({ request });
    try {
      const { answer, problem } = await ask(job, request);
      setState(problem ? { request, failure: problem.message } : {});
      if (answer) done(answer);
    } catch (error) {
      setState({ request, failure: (error as Error).message });
    }
  }

  const { request, failure } = state;
  return { run, failure, isWaiting: Boolean(request) && !failure, retry: () => request && run(request) };
}
