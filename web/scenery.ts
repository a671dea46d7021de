// The sky, the light and the ground that every game starts with.
import {
  CanvasTexture,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  type Scene,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Setting } from "./core";
import { FAR_METRES, HORIZON, Sky } from "./sky";

const GRASS = "#80bd68";
const TILE_METRES = 4;
const SHADOW_METRES = 32;
const SHADOW_PIXELS = 2048;
const TOWARD_SUN = new Vector3(-28, 60, -42);

/** Checks two metres wide, so that speed and distance can be read off it. */
function makeGround(): Mesh<PlaneGeometry, MeshLambertMaterial> {
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 256 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, 256, 256);
  pen.fillStyle = "#f0f0f0";
  pen.fillRect(0, 0, 128, 128);
  pen.fillRect(128, 128, 128, 128);
  const map = new CanvasTexture(canvas);
  map.wrapS = map.wrapT = RepeatWrapping;
  map.repeat.setScalar((FAR_METRES * 2) / TILE_METRES);
  map.colorSpace = SRGBColorSpace;
  // An odd count keeps corners from under the eye, where software rasterisers drop their triangles.
  const plane = new PlaneGeometry(FAR_METRES * 2, FAR_METRES * 2, 15, 15).rotateX(-Math.PI / 2);
  // It loses to a floor that lies level with it.
  const behind = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 2 };
  const ground = new Mesh(plane, new MeshLambertMaterial({ map, ...behind }));
  ground.renderOrder = 1;
  ground.receiveShadow = true;
  return ground;
}

export class Scenery {
  private readonly sky = new Sky();
  private readonly ground = makeGround();
  private readonly sun = new DirectionalLight("#fff0d4", 1.75);

  constructor(scene: Scene) {
    scene.fog = new Fog(HORIZON, 35, 300);
    const { shadow } = this.sun;
    shadow.mapSize.setScalar(SHADOW_PIXELS);
    shadow.normalBias = 0.03;
    shadow.radius = 1.5;
    shadow.intensity = 0.95;
    Object.assign(shadow.camera, {
      left: -SHADOW_METRES,
      right: SHADOW_METRES,
      top: SHADOW_METRES,
      bottom: -SHADOW_METRES,
      far: 180,
    });
    // It leans away from the sun, so that two walls in shade still differ.
    const daylight = new HemisphereLight("#e2eeff", "#b0a79c", 2.15);
    daylight.position.set(0.1, 1, 0.8);
    scene.add(this.sky, this.ground, this.sun, this.sun.target, daylight);
  }

  setGround({ has_ground, floor, ground_colour }: Setting): void {
    this.ground.visible = has_ground;
    this.ground.position.y = floor;
    this.ground.material.color.set(ground_colour ?? GRASS);
    this.sky.lowClouds.visible = !has_ground;
  }

  setQuality(isHigh: boolean): void {
    this.sun.castShadow = isHigh;
    const { map } = this.ground.material;
    if (map) Object.assign(map, { anisotropy: isHigh ? 8 : 1, needsUpdate: true });
  }

  /** Everything here is endless because it goes where the player does, in steps that cannot be seen. */
  follow(focus: Vector3, eye: Vector3, time: number): void {
    const tile = this.sun.target.position.copy(focus).divideScalar(TILE_METRES).round().multiplyScalar(TILE_METRES);
    this.sun.position.copy(tile).add(TOWARD_SUN);
    this.ground.position.set(tile.x, this.ground.position.y, tile.z);
    this.sky.position.copy(eye);
    this.sky.rotation.y = time * 0.003;
  }
}
