/** Starts the service worker, and hears from it whether this page is the release that it keeps. */
import { signal } from "@preact/signals";

export const offline = signal<"unready" | "ready" | "outdated">("unready");

export function keepForOffline(): void {
  const keepers = navigator.serviceWorker;
  if (!keepers) return; // the page is not served securely
  const ask = () => keepers.controller?.postMessage("files");
  let isNew = false;
  keepers.addEventListener("message", ({ data: files }: MessageEvent<string[]>) => {
    if (files.some((file) => import.meta.url.endsWith(file))) offline.value = "ready";
    else if (isNew) offline.value = "outdated";
  });
  keepers.addEventListener("controllerchange", () => {
    isNew = true;
    ask();
  });
  keepers.startMessages();
  ask();
  const check = () =>
    keepers
      .register("keeper.js")
      .then((registration) => registration.update())
      .catch(() => {}); // with no network there is nothing new to keep
  check();
  window.addEventListener("online", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
}
