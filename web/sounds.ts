// Plays the built-in sounds, which are synthesised, and a game's own files.
import { type Camera, Vector3 } from "three";
import type { Cue } from "./core";
import { assetUrl } from "./ui";

const RATE = 22050;
const MOST_VOICES = 32;

const tone = (hertz: number, time: number) => Math.sin(2 * Math.PI * hertz * time);
const noise = () => Math.random() * 2 - 1;

/** A length in seconds, and the sample at a time. */
type Recipe = [number, (time: number) => number];

const BLIP: Recipe = [0.12, (time) => tone(660, time) * Math.exp(-35 * time)];
const RECIPES: Record<string, Recipe> = {
  coin: [0.4, (time) => tone(time < 0.07 ? 988 : 1319, time) * Math.exp(-11 * time)],
  hit: [0.2, (time) => (tone(140 - 200 * time, time) + noise() / 2) * Math.exp(-24 * time)],
  explosion: [1, (time) => (tone(62 - 20 * time, time) + noise() * Math.exp(-5 * time)) * Math.exp(-5 * time)],
  win: [1.1, (time) => tone([523, 659, 784][Math.floor(time / 0.12)] ?? 1047, time) * Math.exp(-4 * time)],
  hum: [1, (time) => (tone(110, time) + tone(165, time) / 2) / 3],
};

export interface Voice {
  move(position: Vector3): void;
  stop(): void;
}

export class Sounds {
  private readonly context = new AudioContext();
  private readonly master = this.context.createGain();
  private readonly buffers = new Map<string, Promise<AudioBuffer>>();
  private voices = 0;

  constructor() {
    this.master.connect(this.context.destination);
    // A browser keeps a page silent until it has been touched.
    for (const gesture of ["pointerdown", "keydown"]) addEventListener(gesture, () => void this.context.resume());
  }

  private async load(name: string): Promise<AudioBuffer> {
    if (name.startsWith("assets/"))
      return this.context.decodeAudioData(await (await fetch(assetUrl(name))).arrayBuffer());
    const [seconds, sample] = RECIPES[name] ?? BLIP;
    const buffer = this.context.createBuffer(1, seconds * RATE, RATE);
    buffer.copyToChannel(
      Float32Array.from({ length: buffer.length }, (_, index) => sample(index / RATE) * 0.4),
      0,
    );
    return buffer;
  }

  /** The listener stands at the player, and faces as the camera does. */
  listen(position: Vector3, camera: Camera, volume: number): void {
    const forward = camera.getWorldDirection(new Vector3());
    this.master.gain.value = volume;
    this.context.listener.setPosition(position.x, position.y, position.z);
    this.context.listener.setOrientation(forward.x, 0, forward.z, 0, 1, 0);
  }

  /** Without a position it is heard everywhere alike. */
  play(cue: Cue, loop: boolean): Voice | undefined {
    if (!loop && (this.context.state !== "running" || this.voices >= MOST_VOICES)) return undefined;
    const source = new AudioBufferSourceNode(this.context, { loop });
    const gain = source.connect(new GainNode(this.context, { gain: cue.strength }));
    const panner = new PannerNode(this.context, { refDistance: 5 });
    (cue.position ? gain.connect(panner) : gain).connect(this.master);
    const buffer = this.buffers.get(cue.name) ?? this.load(cue.name);
    this.buffers.set(cue.name, buffer);
    let stopped = false;
    buffer.then(
      (loaded) => {
        if (stopped) return;
        this.voices++;
        source.onended = () => this.voices--;
        source.buffer = loaded;
        source.start();
      },
      () => console.warn(`${cue.name} cannot be played`),
    );
    const voice = {
      move: ({ x, y, z }: Vector3) => panner.setPosition(x, y, z),
      stop: () => {
        stopped = true;
        if (source.buffer) source.stop();
      },
    };
    if (cue.position) voice.move(new Vector3(...cue.position));
    return voice;
  }
}
