// The sky, the light and the ground that every game starts with.
import {
  BackSide,
  BufferAttribute,
  CanvasTexture,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  RepeatWrapping,
  type Scene,
  SphereGeometry,
  SRGBColorSpace,
  Vector3,
} from "three";

export const FAR_METRES = 600;
const HORIZON = new Color("#d9ecf7");
const ZENITH = new Color("#4f9be8");
const TILE_METRES = 4;
const SHADOW_METRES = 32;
const SHADOW_PIXELS = 2048;
const TOWARD_SUN = new Vector3(22, 44, 18);

function makeSky(): Mesh {
  const dome = new SphereGeometry(FAR_METRES * 0.9, 16, 24);
  const heights = dome.getAttribute("position");
  const colours = Array.from({ length: heights.count }, (_, index) => {
    const rise = Math.max(heights.getY(index) / FAR_METRES, 0);
    return HORIZON.clone()
      .lerp(ZENITH, Math.min(Math.sqrt(rise) * 1.7, 1))
      .toArray();
  });
  dome.setAttribute("color", new BufferAttribute(new Float32Array(colours.flat()), 3));
  return new Mesh(dome, new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false }));
}

/** Checks two metres wide, so that speed and distance can be read off it. */
function makeGround(): Mesh<PlaneGeometry, MeshLambertMaterial> {
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 256 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = "#7fb86a";
  pen.fillRect(0, 0, 256, 256);
  pen.fillStyle = "#76af62";
  pen.fillRect(0, 0, 128, 128);
  pen.fillRect(128, 128, 128, 128);
  const map = new CanvasTexture(canvas);
  map.wrapS = map.wrapT = RepeatWrapping;
  map.repeat.setScalar((FAR_METRES * 2) / TILE_METRES);
  map.colorSpace = SRGBColorSpace;
  const plane = new PlaneGeometry(FAR_METRES * 2, FAR_METRES * 2, 16, 16).rotateX(-Math.PI / 2);
  const ground = new Mesh(plane, new MeshLambertMaterial({ map }));
  ground.receiveShadow = true;
  return ground;
}

export class Scenery {
  private readonly sky = makeSky();
  private readonly ground = makeGround();
  private readonly sun = new DirectionalLight("#fff3dc", 2);

  constructor(scene: Scene) {
    scene.fog = new Fog(HORIZON, 45, 260);
    const { shadow } = this.sun;
    shadow.mapSize.setScalar(SHADOW_PIXELS);
    shadow.normalBias = 0.04;
    shadow.intensity = 0.85;
    Object.assign(shadow.camera, {
      left: -SHADOW_METRES,
      right: SHADOW_METRES,
      top: SHADOW_METRES,
      bottom: -SHADOW_METRES,
      far: 140,
    });
    scene.add(this.sky, this.ground, this.sun, this.sun.target, new HemisphereLight("#dcecff", "#8a9470", 1.5));
  }

  setQuality(isHigh: boolean): void {
    this.sun.castShadow = isHigh;
    const { map } = this.ground.material;
    if (map) Object.assign(map, { anisotropy: isHigh ? 8 : 1, needsUpdate: true });
  }

  /** Everything here is endless because it goes where the player does, in steps that cannot be seen. */
  follow(focus: Vector3): void {
    this.sky.position.copy(focus);
    this.ground.position.copy(focus).divideScalar(TILE_METRES).round().multiplyScalar(TILE_METRES).setY(0);
    this.sun.target.position.copy(focus).divideScalar(TILE_METRES).round().multiplyScalar(TILE_METRES);
    this.sun.position.copy(this.sun.target.position).add(TOWARD_SUN);
  }
}
