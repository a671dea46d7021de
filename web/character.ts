// The default body: a jointed figure 1.8 m tall, facing +z, posed from how it is seen to move.
import { Color, Group, MathUtils, type Vector3 } from "three";
import type { Point } from "./core";
import { part, shapes } from "./models";
import { paint } from "./paint";

const STRIDES_A_METRE = 0.36;

function joint(parent: Group, at: Point): Group {
  const group = new Group();
  group.position.set(...at);
  parent.add(group);
  return group;
}

interface Limb {
  upper: Group;
  lower: Group;
}

function limb(parent: Group, at: Point, length: number, width: number, colours: [string, string]): Limb {
  const size: Point = [width * 2, length * 1.25, width * 2];
  const upper = joint(parent, at).add(part(shapes.capsule, paint(colours[0]), size, [0, -length / 2, 0]));
  const lower = joint(upper, [0, -length, 0]).add(part(shapes.capsule, paint(colours[1]), size, [0, -length / 2, 0]));
  return { upper, lower };
}

export class Character extends Group {
  private readonly hips = joint(this, [0, 0.8, 0]);
  private readonly chest = joint(this.hips, [0, 0, 0]);
  private readonly arms: Limb[];
  private readonly legs: Limb[];
  private stride = 0;
  // Each of these runs from 0 to 1.
  private running = 0;
  private airborne = 0;
  private fallen = 0;
  private flinch = 0;

  constructor(colour: string) {
    super();
    const shade = new Color(colour).multiplyScalar(0.35).getStyle();
    const pale = "#f3ead9";
    this.chest.add(
      part(shapes.capsule, paint(colour), [1.08, 0.72, 0.8], [0, 0.26, 0]),
      part(shapes.box, paint(shade), [0.34, 0.36, 0.16], [0, 0.32, -0.23]),
      part(shapes.sphere, paint(pale), [0.44, 0.42, 0.44], [0, 0.79, 0]),
      part(shapes.sphere, paint("#1b2338"), [0.35, 0.19, 0.3], [0, 0.8, 0.1]),
    );
    this.arms = [-1, 1].map((side) => limb(this.chest, [side * 0.32, 0.48, 0], 0.27, 0.15, [colour, pale]));
    this.legs = [-1, 1].map((side) => limb(this.hips, [side * 0.13, 0, 0], 0.38, 0.2, [shade, shade]));
  }

  hit(): void {
    this.flinch = 1;
  }

  pose(velocity: Vector3, isAirborne: boolean, isDead: boolean, time: number, elapsed: number): void {
    const speed = Math.hypot(velocity.x, velocity.z);
    const ease = (from: number, to: number | boolean) => MathUtils.damp(from, Number(to), 14, elapsed);
    this.running = ease(this.running, Math.min(speed / 5, 1));
    this.airborne = ease(this.airborne, isAirborne && !isDead);
    this.fallen = ease(this.fallen, isDead);
    this.flinch = MathUtils.damp(this.flinch, 0, 7, elapsed);
    this.stride += Math.min(speed, 10) * elapsed * STRIDES_A_METRE * 2 * Math.PI;

    const { airborne, fallen, flinch } = this;
    const running = this.running * (1 - airborne);
    const breath = Math.sin(time * 2) * (1 - running) * (1 - fallen);
    this.hips.position.y = 0.8 - 0.58 * fallen + running * 0.05 * (Math.abs(Math.sin(this.stride)) - 1);
    this.hips.rotation.x = (-Math.PI / 2) * fallen;
    this.chest.position.y = breath * 0.012;
    this.chest.rotation.x = running * 0.18 - flinch * 0.55;
    [-1, 1].forEach((side, index) => {
      const swing = Math.sin(this.stride) * side * running;
      const lift = Math.max(Math.cos(this.stride) * side, 0) * running;
      this.legs[index]?.upper.rotation.set(-swing * 0.85 - lift * 0.3 - airborne * (0.45 + side * 0.4), 0, 0);
      this.legs[index]?.lower.rotation.set(lift * 1.3 + running * 0.15 + airborne * 0.9, 0, 0);
      this.arms[index]?.upper.rotation.set(
        swing * 0.9,
        0,
        side * (0.12 + breath * 0.03 + airborne * 1.1 + flinch * 0.7),
      );
      this.arms[index]?.lower.rotation.set(-0.2 - running * 1.1, 0, 0);
    });
  }
}
