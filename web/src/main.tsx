import { render } from "preact";
import { App } from "./App";
import { hasStarted, warmUp } from "./engine/engine";
import { keepForOffline } from "./state/offline";
import { start } from "./state/store";
import { restoreLog } from "./verify/log";

start();
warmUp();
restoreLog();
render(<App />, document.body);
// Not before, or its downloads would compete with those that the first answer waits for.
hasStarted.subscribe((has) => has && keepForOffline());
