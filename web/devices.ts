// Reads the keyboard and the mouse, and tells the core. What they mean is the core's business.
import { type Core, UiEvent } from "./core";
import type { Ui } from "./ui";

const DEGREES_A_PIXEL = 0.25;
const MOUSE_BUTTONS = ["mouse1", "mouse3", "mouse2", "mouse4", "mouse5"];
/** Keys that would scroll the page, search it or move its focus. */
const CAPTURED = /^(Space|Tab|Slash|Quote|Enter|Arrow)/;

export function listenToDevices(canvas: HTMLCanvasElement, core: Core, ui: Ui): void {
  addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLInputElement || event.metaKey) return;
    if (ui.hasDialog) {
      if (event.code === "Escape") core.call("ui_event", 0, UiEvent.cancel, "");
      return;
    }
    if (CAPTURED.test(event.code)) event.preventDefault();
    if (!event.repeat) core.call("key", event.code, true);
  });
  addEventListener("keyup", (event) => core.call("key", event.code, false));
  addEventListener("blur", () => core.call("release_keys"));

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", (event) => core.call("key", MOUSE_BUTTONS[event.button] ?? "", true));
  addEventListener("mouseup", (event) => core.call("key", MOUSE_BUTTONS[event.button] ?? "", false));
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons) core.call("look", event.movementX * DEGREES_A_PIXEL, event.movementY * DEGREES_A_PIXEL, 1);
  });
  canvas.addEventListener("wheel", (event) => core.call("look", 0, 0, 1.1 ** Math.sign(event.deltaY)), {
    passive: true,
  });
}
