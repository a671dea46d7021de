// Outlines, as a shell round each mesh.
import { BufferAttribute, type BufferGeometry, Mesh, type Object3D, SkinnedMesh, Vector3 } from "three";
import { paint } from "./paint";

const shells = new WeakSet<Object3D>();

/** Vertices in one place share a direction, or the shell would split at every hard edge. */
function addOutward(geometry: BufferGeometry): void {
  const positions = geometry.getAttribute("position");
  if (!geometry.hasAttribute("normal")) geometry.computeVertexNormals();
  const normals = geometry.getAttribute("normal");
  const byPlace = new Map<string, Vector3>();
  const read = new Vector3();
  const sums = Array.from({ length: positions.count }, (_, index) => {
    const place = read.fromBufferAttribute(positions, index).multiplyScalar(1e4).round().toArray().join();
    const sum = byPlace.get(place) ?? new Vector3();
    byPlace.set(place, sum);
    return sum.add(read.fromBufferAttribute(normals, index));
  });
  const outward = new BufferAttribute(new Float32Array(sums.length * 3), 3);
  geometry.setAttribute("outward", outward.copyArray(sums.flatMap((sum) => sum.normalize().toArray())));
}

export function meshesOf(object: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  object.traverseVisible((part) => part instanceof Mesh && !shells.has(part) && meshes.push(part));
  return meshes;
}

/** Replaces the outline of some meshes, or with no colour removes it. */
export function outline(meshes: Mesh[], colour?: string): void {
  for (const mesh of meshes) {
    mesh.children.find((child) => shells.has(child))?.removeFromParent();
    if (!colour) continue;
    if (!mesh.geometry.hasAttribute("outward")) addOutward(mesh.geometry);
    const shell = new (mesh instanceof SkinnedMesh ? SkinnedMesh : Mesh)(mesh.geometry, paint(colour, "outline"));
    if (shell instanceof SkinnedMesh && mesh instanceof SkinnedMesh) shell.bind(mesh.skeleton, mesh.bindMatrix);
    shell.morphTargetInfluences = mesh.morphTargetInfluences;
    shell.frustumCulled = mesh.frustumCulled;
    shells.add(shell);
    mesh.add(shell);
  }
}
