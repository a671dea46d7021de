// What the page itself has to say: why there is no game on the screen, and scripts' errors.
import { type Core, LogLevel, Status } from "./core";

const MOST_ERRORS = 5;

export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

export function showCurtain(headline: string, detail: string, isWaiting: boolean): void {
  const curtain = byId("curtain");
  curtain.hidden = false;
  curtain.classList.toggle("waiting", isWaiting);
  if (byId("headline").textContent !== headline) byId("headline").textContent = headline;
  if (byId("detail").textContent !== detail) byId("detail").textContent = detail;
}

export function showStatus(core: Core, failures: number, hasPlayed: boolean): void {
  const { status } = core;
  if (status === Status.playing) byId("curtain").hidden = true;
  else if (status === Status.dismissed) showCurtain("You are out of the game", core.farewell, false);
  else if (!failures) showCurtain(hasPlayed ? "Loading the match" : "Joining", "", true);
  else
    showCurtain(
      hasPlayed ? "Reconnecting" : "Still trying to join",
      core.farewell || "The server cannot be reached.",
      true,
    );
}

export function log(level: number, text: string): void {
  (level === LogLevel.error ? console.error : level === LogLevel.warning ? console.warn : console.log)(text);
  const errors = byId("errors");
  if (level !== LogLevel.error || errors.childElementCount >= MOST_ERRORS) return;
  const line = errors.appendChild(
    Object.assign(document.createElement("button"), { textContent: text, title: "Dismiss" }),
  );
  line.onclick = () => line.remove();
}
