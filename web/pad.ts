// Reports gamepads to the core. However many there are, they act as one, so any may be plugged in or out at any time.
import type { Core } from "./core";

/** Of the standard mapping. */
const BUTTONS = 16;
const STICKS = 2;

export class Pad {
  private readonly depths = Array<number>(BUTTONS).fill(0);
  private readonly tilts = Array.from({ length: STICKS }, () => [0, 0]);

  constructor(private readonly core: Core) {}

  poll(): void {
    // Some browsers offer gamepads only to a page that came over HTTPS or from this machine.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad): pad is Gamepad => pad?.mapping === "standard");
    this.depths.forEach((before, button) => {
      const depth = Math.max(0, ...pads.map((pad) => pad.buttons[button]?.value ?? 0));
      this.depths[button] = depth;
      if (depth !== before) this.core.call("pad_button", button, depth);
    });
    this.tilts.forEach((before, stick) => {
      const [tilt = [0, 0]] = pads
        .map(({ axes }) => [axes[2 * stick] ?? 0, -(axes[2 * stick + 1] ?? 0)])
        .sort((one, other) => Math.hypot(...other) - Math.hypot(...one));
      this.tilts[stick] = tilt;
      if (tilt[0] !== before[0] || tilt[1] !== before[1]) this.core.call("stick", stick, ...tilt);
    });
  }
}
