// The built-in models. Each fills about a metre, centred on its origin.
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  type Material,
  Mesh,
  SphereGeometry,
  TorusGeometry,
} from "three";
import type { Point } from "./core";
import { glow, paint } from "./paint";

export const shapes = {
  box: new BoxGeometry(),
  sphere: new SphereGeometry(0.5, 20, 14),
  cylinder: new CylinderGeometry(0.5, 0.5, 1, 20),
  cone: new ConeGeometry(0.5, 1, 14),
  capsule: new CapsuleGeometry(0.25, 0.5, 4, 12),
  ring: new TorusGeometry(0.42, 0.08, 8, 24),
  disc: new CylinderGeometry(0.5, 0.5, 1, 20).rotateX(Math.PI / 2),
};

export function part(shape: BufferGeometry, material: Material, size: Point = [1, 1, 1], at: Point = [0, 0, 0]): Mesh {
  const mesh = new Mesh(shape, material);
  mesh.scale.set(...size);
  mesh.position.set(...at);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

const WOOD = "#7a5230";
const CORNERS = [-0.45, 0.45].flatMap((first) => [-0.45, 0.45].map((second) => [first, second] as const));

type Builder = (colour?: string) => Mesh[];

function plain(shape: BufferGeometry): Builder {
  return (colour = "#c9d2e0") => [part(shape, paint(colour))];
}

const builders: Record<string, Builder> = {
  box: plain(shapes.box),
  sphere: plain(shapes.sphere),
  cylinder: plain(shapes.cylinder),
  cone: plain(shapes.cone),
  capsule: plain(shapes.capsule),
  ring: plain(shapes.ring),
  coin: (colour = "#ffc527") => [part(shapes.disc, glow(colour), [0.85, 0.85, 0.08]), part(shapes.ring, glow(colour))],
  crate: (colour = "#c08f52") => [
    part(shapes.box, paint(colour), [0.92, 0.92, 0.92]),
    ...CORNERS.flatMap(([a, b]) => [
      part(shapes.box, paint(WOOD), [0.12, 1, 0.12], [a, 0, b]),
      part(shapes.box, paint(WOOD), [1, 0.12, 0.12], [0, a, b]),
      part(shapes.box, paint(WOOD), [0.12, 0.12, 1], [a, b, 0]),
    ]),
  ],
  flag: (colour = "#e5484d") => [
    part(shapes.cylinder, paint("#e8e8ee"), [0.04, 1, 0.04]),
    part(shapes.box, glow(colour), [0.48, 0.3, 0.02], [0.26, 0.32, 0]),
  ],
  rocket: (colour = "#e5484d") => [
    part(shapes.cylinder, paint("#f2f4f8"), [0.28, 0.62, 0.28], [0, -0.11, 0]),
    part(shapes.cone, paint(colour), [0.28, 0.3, 0.28], [0, 0.35, 0]),
    part(shapes.box, paint(colour), [0.56, 0.22, 0.04], [0, -0.39, 0]),
    part(shapes.box, paint(colour), [0.04, 0.22, 0.56], [0, -0.39, 0]),
  ],
  tree: (colour = "#2f8f57") => [
    part(shapes.cylinder, paint(WOOD), [0.1, 0.3, 0.1], [0, -0.35, 0]),
    part(shapes.cone, paint(colour), [0.62, 0.5, 0.62], [0, -0.02, 0]),
    part(shapes.cone, paint(colour), [0.44, 0.42, 0.44], [0, 0.29, 0]),
  ],
};

export function buildModel(name: string, colour?: string): Group {
  return new Group().add(...(builders[name] ?? plain(shapes.box))(colour));
}
