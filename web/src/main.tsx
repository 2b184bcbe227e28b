import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { hasStarted, warmUp } from "./engine/engine";
import { keepForOffline } from "./state/offline";
import { PAUSE, start, work } from "./state/store";
import { restoreLog } from "./verify/log";

start();
warmUp();
restoreLog();
render(<App />, document.body);

// Its downloads would slow the first answers, so they wait for the engine, and then for a pause in the work.
const stopWaiting = effect(() => {
  if (!hasStarted.value || !work.value) return;
  const timer = setTimeout(() => {
    stopWaiting();
    keepForOffline();
  }, PAUSE);
  return () => clearTimeout(timer);
});
