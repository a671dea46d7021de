// Materials, shared by everything of one colour.
import { BackSide, type Material, Mesh, MeshBasicMaterial, MeshLambertMaterial, type Object3D } from "three";

const MOST_SHARED = 512;
const OUTLINE_METRES = 0.035;
const shared = new Map<string, Material>();

function cached(key: string, create: () => Material): Material {
  // A game that animates a colour would otherwise fill this. A disposed material still draws.
  if (shared.size >= MOST_SHARED) {
    for (const material of shared.values()) material.dispose();
    shared.clear();
  }
  const material = shared.get(key) ?? create();
  shared.set(key, material);
  return material;
}

export const paint = (colour: string): Material => cached(colour, () => new MeshLambertMaterial({ color: colour }));

/** For what should catch the eye even in shadow. */
export const glow = (colour: string): Material =>
  cached(`glow ${colour}`, () => new MeshLambertMaterial({ color: colour, emissive: colour, emissiveIntensity: 0.4 }));

/** Gives each mesh a shell, pushed out along its normals, of which only the inside is drawn. */
export function outline(object: Object3D, colour: string): void {
  const material = cached(`outline ${colour}`, () => {
    const shell = new MeshBasicMaterial({ color: colour, side: BackSide });
    shell.onBeforeCompile = (shader) => {
      const pushed = `vec3 transformed = position + normalize(normal + normalize(position)) * ${OUTLINE_METRES} / length(modelMatrix[0].xyz);`;
      shader.vertexShader = shader.vertexShader.replace("#include <begin_vertex>", pushed);
    };
    return shell;
  });
  const meshes: Mesh[] = [];
  object.traverse((part) => part instanceof Mesh && meshes.push(part));
  for (const mesh of meshes) mesh.add(new Mesh(mesh.geometry, material));
}
