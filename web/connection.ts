// Carries the core's messages over a WebSocket, and tries again when that is lost.
import { type Core, Status } from "./core";

const RETRY_SECONDS = [0.3, 1, 2, 4];

export const seconds = (): number => performance.now() / 1000;

/** The key that makes this tab the same player each time. The admin's comes in the address, and is taken out of it. */
function tabKey(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) history.replaceState(null, "", location.pathname + location.search);
  const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
  const key = given ?? sessionStorage.getItem("fray.key") ?? fresh.join("");
  sessionStorage.setItem("fray.key", key);
  return key;
}

export class Connection {
  private socket?: WebSocket;
  /** Tries that have failed since the player was last in the game. */
  failures = 0;

  send(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(bytes);
  }

  open(core: Core): void {
    const address = new URL(`play?key=${encodeURIComponent(tabKey())}`, location.href);
    address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = new WebSocket(address);
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => core.call("connected");
    socket.onmessage = (message: MessageEvent<ArrayBuffer>) => {
      core.receive(new Uint8Array(message.data), seconds());
      if (core.status === Status.playing) this.failures = 0;
      else if (core.status !== Status.joining) socket.close();
    };
    socket.onclose = () => {
      core.call("disconnected");
      const wait = RETRY_SECONDS[Math.min(this.failures++, RETRY_SECONDS.length - 1)] ?? 0;
      if (core.status === Status.offline) setTimeout(() => this.open(core), wait * 1000 * (1 + Math.random() / 2));
    };
  }
}
