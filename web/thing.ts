// One item of the scene: its model, its label, and the sound or effect that it keeps playing.
import { type Camera, Group, MathUtils, Vector3 } from "three";
import { Character } from "./character";
import type { Look, SceneItem } from "./core";
import type { Effects } from "./effects";
import { buildModel } from "./models";
import { outline } from "./paint";
import type { Sounds, Voice } from "./sounds";

const COLOURS = ["#3e8bff", "#f2555a", "#ffb020", "#a66bff", "#19c3b1", "#ff7ac0", "#ff8a3d", "#c3d940"];
const LABEL_METRES = 45;
const BODY_HEIGHT = 1.8;

function colourOfBody(look: Look, id: number): string {
  const index = MathUtils.euclideanModulo(look.team === undefined ? id : look.team - 1, COLOURS.length);
  return look.colour ?? (look.team === undefined && look.base !== "player" ? undefined : COLOURS[index]) ?? "#98a2b3";
}

export class Thing extends Group {
  private readonly character?: Character;
  private readonly label?: HTMLElement;
  private readonly voice?: Voice;
  private readonly velocity = new Vector3();
  private health = -1;

  constructor(
    readonly stamp: number,
    private readonly look: Look,
    item: SceneItem,
    labels: HTMLElement,
    sounds: Sounds,
  ) {
    super();
    const isBody = look.base === "player" || look.base === "body";
    this.position.set(...item.position);
    this.scale.set(...(look.size ?? [1, 1, 1]));
    if (look.model) {
      const model = buildModel(look.model, look.colour);
      model.position.y = isBody ? 0.5 : 0;
      this.add(model);
    } else if (isBody) {
      this.character = new Character(colourOfBody(look, item.id));
      this.add(this.character);
    }
    if (look.outline) outline(this, look.outline);
    if (look.base === "sound" && look.cue) this.voice = sounds.play(look.cue, true);
    if (isBody && !look.isMe) {
      this.label = labels.appendChild(Object.assign(document.createElement("div"), { className: "label" }));
      if (look.name_tag && look.name) this.label.append(look.name);
      if (look.health_bar) this.label.append(Object.assign(document.createElement("div"), { className: "health" }));
    }
  }

  update(item: SceneItem, effects: Effects, time: number, elapsed: number): void {
    const before = this.position.clone();
    this.position.set(...item.position);
    this.velocity.subVectors(this.position, before).divideScalar(elapsed || 1);
    const heading = MathUtils.degToRad(item.facing + (this.look.spin ?? 0) * time);
    const turn = MathUtils.euclideanModulo(heading - this.rotation.y + Math.PI, 2 * Math.PI) - Math.PI;
    this.rotation.y += this.character ? MathUtils.damp(0, turn, 18, elapsed) : turn;
    if (item.health < this.health) this.character?.hit();
    if (item.health !== this.health) this.label?.style.setProperty("--filled", `${item.health * 100}%`);
    this.health = item.health;
    this.character?.pose(this.velocity, item.isAirborne, item.health === 0, time, elapsed);
    this.voice?.move(this.position);
    if (this.look.base === "effect" && this.look.cue) effects.emit(this.look.cue, this.position, elapsed);
  }

  placeLabel(camera: Camera): void {
    if (!this.label) return;
    const head = this.position.clone();
    head.y += (this.character ? BODY_HEIGHT : 1) * this.scale.y + 0.2;
    const distance = head.distanceTo(camera.position);
    const { x, y, z } = head.project(camera);
    this.label.hidden = distance > LABEL_METRES || Math.abs(z) > 1 || Math.max(Math.abs(x), Math.abs(y)) > 1.2;
    if (!this.label.hidden) this.label.style.translate = `${(x + 1) * 50}vw ${(1 - y) * 50}dvh`;
  }

  discard(): void {
    this.removeFromParent();
    this.label?.remove();
    this.voice?.stop();
  }
}
