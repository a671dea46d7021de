// Fetches a game's .glb files, shares each among the things that use it, and frees it once nothing does.
import {
  type BufferGeometry,
  Light,
  LoadingManager,
  type Material,
  Mesh,
  MeshLambertMaterial,
  MeshStandardMaterial,
  Texture,
} from "three";
import { type GLTF, GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { type Core, LogLevel } from "./core";
import { log, type Progress } from "./notices";
import { assetUrl } from "./ui";

/** Long enough to last between two shots. */
const KEEP_MILLISECONDS = 5000;
const Hidden = { nothing: 0, ownMesh: 1, everything: 2 } as const;

export interface Entry extends Progress {
  readonly path: string;
  /** Nothing if it failed, which the page has been told. */
  readonly model: Promise<GLTF | undefined>;
  users: number;
  expiry?: number;
}

interface NodeDef {
  name?: string;
  mesh?: number;
  children?: number[];
}

/** Takes the meshes out of spawn points, zones and colliders, before they are built. */
function dropHiddenMeshes(nodes: NodeDef[], core: Core): void {
  const dropAll = (node?: NodeDef) => {
    delete node?.mesh;
    for (const child of node?.children ?? []) dropAll(nodes[child]);
  };
  for (const node of nodes) {
    const hidden = core.call("hides_node", node.name ?? "");
    if (hidden === Hidden.ownMesh) delete node.mesh;
    if (hidden === Hidden.everything) dropAll(node);
  }
}

/** The rest of the world is matte, and metal with nothing to reflect would be black. */
function matte(material: Material): Material {
  if (!(material instanceof MeshStandardMaterial)) return material;
  const made = new MeshLambertMaterial();
  const taken = `name color map normalMap normalScale aoMap aoMapIntensity emissive emissiveMap emissiveIntensity
    opacity transparent alphaTest depthWrite side vertexColors flatShading`.split(/\s+/) as (keyof Material)[];
  if (material.map) material.map.anisotropy = 4;
  return Object.assign(made, Object.fromEntries(taken.map((name) => [name, material[name]])));
}

function prepare(file: GLTF): GLTF {
  const made = new Map<Material, Material>();
  const lights: Light[] = [];
  file.scene.traverse((node) => {
    if (node instanceof Light) lights.push(node);
    if (!(node instanceof Mesh)) return;
    const source: Material = node.material;
    node.userData.isBare = file.parser.associations.get(source)?.materials === undefined && !source.vertexColors;
    node.material = made.get(source) ?? matte(source);
    made.set(source, node.material);
    node.castShadow = !source.transparent;
    node.receiveShadow = true;
  });
  for (const light of lights) light.layers.disableAll();
  return file;
}

function free(file?: GLTF): void {
  file?.scene.traverse((node) => {
    const { geometry, material } = node as { geometry?: BufferGeometry; material?: Material };
    geometry?.dispose();
    material?.dispose();
    for (const value of Object.values(material ?? {})) if (value instanceof Texture) value.dispose();
  });
}

export class Library {
  private entries = new Map<string, Entry>();
  private readonly failed: string[] = [];
  private fingerprint = 0;

  constructor(private readonly core: Core) {}

  /** Files are fetched anew once the server's have changed, and those that failed get another try. */
  check(fingerprint: number): void {
    if (fingerprint !== this.fingerprint) this.entries = new Map();
    for (const path of this.failed.splice(0)) this.entries.delete(path);
    this.fingerprint = fingerprint;
  }

  private async load(path: string, onProgress: (event: ProgressEvent) => void): Promise<GLTF | undefined> {
    const manager = new LoadingManager();
    manager.onError = (url) =>
      url === assetUrl(path) || log(LogLevel.error, `A texture of ${path} could not be loaded: ${url.slice(0, 200)}`);
    const loader = new GLTFLoader(manager).register((parser: GLTFParser) => {
      dropHiddenMeshes(parser.json.nodes ?? [], this.core);
      return { name: "hidden nodes" };
    });
    try {
      const file = await loader.loadAsync(assetUrl(path), onProgress);
      return file.scene && prepare(file);
    } catch (error) {
      log(LogLevel.error, `${path} could not be loaded: ${error instanceof Error ? error.message : error}`);
      this.failed.push(path);
      return undefined;
    }
  }

  /** Pair with `release`. */
  take(path: string): Entry {
    const entry: Entry = this.entries.get(path) ?? {
      path,
      model: this.load(path, ({ loaded, total }) => Object.assign(entry, { loaded, total })),
      loaded: 0,
      total: 0,
      users: 0,
    };
    this.entries.set(path, entry);
    entry.users++;
    clearTimeout(entry.expiry);
    return entry;
  }

  release(entry: Entry): void {
    if (--entry.users) return;
    entry.expiry = setTimeout(() => {
      if (this.entries.get(entry.path) === entry) this.entries.delete(entry.path);
      void entry.model.then(free);
    }, KEEP_MILLISECONDS);
  }
}
