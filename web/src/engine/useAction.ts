import { useState } from "preact/hooks";
import { ask } from "./engine";
import type { Job, Jobs } from "./protocol";

/** For a question that a button asks, such as a download. `done` gets the answer. */
export function useAction<J extends Job>(job: J, done: (answer: Jobs[J]["answer"]) => void) {
  const [state, setState] = useState<{ request?: Jobs[J]["request"]; files?: File[]; failure?: string }>({});

  async function run(request: Jobs[J]["request"], files?: File[]): Promise<void> {
    setState({ request });
    try {
      const { answer, problem } = await ask(job, request, { files });
      setState(problem ? { request, files, failure: problem.message } : {});
      if (answer) done(answer);
    } catch (error) {
      setState({ request, files, failure: (error as Error).message });
    }
  }

  const { request, files, failure } = state;
  return { run, failure, isWaiting: Boolean(request) && !failure, retry: () => request && run(request, files) };
}
