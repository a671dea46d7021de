// Draws the core's scene.
import { PerspectiveCamera, Scene as ThreeScene, Vector3, WebGLRenderer } from "three";
import { Cast } from "./cast";
import type { Core, Cue, Scene, Setting } from "./core";
import { Effects } from "./effects";
import { pin } from "./label";
import { Library } from "./library";
import type { Progress } from "./notices";
import { Scenery } from "./scenery";
import { FAR_METRES } from "./sky";
import { Sounds } from "./sounds";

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
  private library?: Library;
  private cast?: Cast;
  private load = 0;
  private setting = 0;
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

  /** Ids and looks start afresh with each load. */
  private castFor(core: Core, scene: Scene): Cast {
    this.library ??= new Library(core);
    if (scene.load !== this.load || scene.setting !== this.setting) {
      const setting = core.json<Setting>("look_of", 0) as Setting;
      this.scenery.setGround(setting);
      this.library.check(setting.assets_fingerprint);
    }
    if (!this.cast || scene.load !== this.load) {
      const { labels, library, effects, sounds } = this;
      this.cast?.discard();
      this.cast = new Cast(core, { root: this.scene, labels, library, effects, sounds });
    }
    this.load = scene.load;
    this.setting = scene.setting;
    return this.cast;
  }

  /** Of the files that the level still waits for. */
  get progress(): Progress | undefined {
    return this.cast?.progress;
  }

  /** Places the UI's elements that stand over things, by those things' ids. */
  pinAll(nodes: Map<HTMLElement, number>): void {
    for (const [node, id] of nodes) pin(node, this.cast?.crownOf(id), this.camera);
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
    this.scenery.follow(focus, this.camera.position, time);
    this.sounds.listen(focus, this.camera, scene.volume);
    this.castFor(core, scene).update(scene, this.camera, Boolean(this.isHigh), time, elapsed);
    for (const { sort, cue } of core.json<{ sort: string; cue: Cue }[]>("cues") ?? []) {
      if (sort === "sound") this.sounds.play(cue, false);
      else this.effects.emit(cue, cue.position ? new Vector3(...cue.position) : focus);
    }
    this.effects.advance(elapsed);
    if (!this.progress) this.renderer.render(this.scene, this.camera);
  }
}
