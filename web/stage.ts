// Draws the core's scene.
import { MathUtils, PerspectiveCamera, Scene as ThreeScene, Vector3, WebGLRenderer } from "three";
import type { Core, Cue, Look, Scene } from "./core";
import { Effects } from "./effects";
import { FAR_METRES, Scenery } from "./scenery";
import { Sounds } from "./sounds";
import { Thing } from "./thing";

const SLOW_FRAME_SECONDS = 1 / 24;

function drawsInSoftware(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  const renderer = context?.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  return /swiftshader|llvmpipe|basic render/i.test(renderer ? context?.getParameter(renderer) : "");
}

export class Stage {
  private isSlow = drawsInSoftware();
  private readonly renderer: WebGLRenderer;
  private readonly scene = new ThreeScene();
  private readonly camera = new PerspectiveCamera(undefined, 1, 0.1, FAR_METRES);
  private readonly scenery = new Scenery(this.scene);
  private readonly effects = new Effects();
  private readonly sounds = new Sounds();
  private things = new Map<number, Thing>();
  private load = 0;
  private isHigh?: boolean;
  private slowSeconds = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly labels: HTMLElement,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: !this.isSlow });
    this.renderer.shadowMap.enabled = true;
    this.scene.add(this.effects.mesh);
    addEventListener("resize", () => this.resize());
  }

  private resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.isHigh ? 2 : 1));
    this.renderer.setSize(innerWidth, innerHeight, false);
  }

  private chooseQuality(asked: Scene["quality"], elapsed: number): void {
    this.slowSeconds = elapsed > SLOW_FRAME_SECONDS ? this.slowSeconds + elapsed : 0;
    this.isSlow ||= this.slowSeconds > 3;
    const isHigh = asked === "auto" ? !this.isSlow : asked === "high";
    if (isHigh === this.isHigh) return;
    this.isHigh = isHigh;
    this.scenery.setQuality(isHigh);
    this.resize();
  }

  private placeThings(core: Core, scene: Scene, time: number, elapsed: number): void {
    const earlier = this.things;
    this.things = new Map();
    for (const item of scene.items) {
      let thing = earlier.get(item.id);
      if (thing?.stamp === item.look && scene.load === this.load) {
        earlier.delete(item.id);
      } else {
        thing = new Thing(item.look, core.json<Look>("look_of", item.id) as Look, item, this.labels, this.sounds);
        thing.rotation.y = MathUtils.degToRad(item.facing);
        this.scene.add(thing);
      }
      thing.update(item, this.effects, time, elapsed);
      thing.placeLabel(this.camera);
      this.things.set(item.id, thing);
    }
    for (const thing of earlier.values()) thing.discard();
    this.load = scene.load;
  }

  draw(core: Core, scene: Scene, time: number, elapsed: number): void {
    this.chooseQuality(scene.quality, elapsed);
    const focus = new Vector3(...scene.focus);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.fov = core.call("field_of_view", this.camera.aspect);
    this.camera.updateProjectionMatrix();
    this.camera.position.set(...scene.eye);
    this.camera.lookAt(focus);
    this.camera.updateMatrixWorld();
    this.scenery.follow(focus);
    this.sounds.listen(focus, this.camera, scene.volume);
    this.placeThings(core, scene, time, elapsed);
    for (const { sort, cue } of core.json<{ sort: string; cue: Cue }[]>("cues") ?? []) {
      if (sort === "sound") this.sounds.play(cue, false);
      else this.effects.emit(cue, cue.position ? new Vector3(...cue.position) : focus);
    }
    this.effects.advance(elapsed);
    this.renderer.render(this.scene, this.camera);
  }
}
