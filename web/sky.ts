// A dome and a ring of clouds, coloured by their vertices so that they cost little to draw.
import {
  BackSide,
  BufferAttribute,
  type BufferGeometry,
  Color,
  Group,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export const FAR_METRES = 900;
export const HORIZON = new Color("#dcedf8");
const ZENITH = new Color("#3f8fe6");
const NADIR = new Color("#4a78c2");
const CLOUD_SHADE = new Color("#c4daf2");
const WHITE = new Color("white");

function coloured(geometry: BufferGeometry, colourAt: (height: number) => Color): BufferGeometry {
  const positions = geometry.getAttribute("position");
  const colours = Array.from({ length: positions.count }, (_, index) => colourAt(positions.getY(index)).toArray());
  return geometry.setAttribute("color", new BufferAttribute(new Float32Array(colours.flat()), 3));
}

function makeDome(): Mesh {
  const dome = coloured(new SphereGeometry(1, 16, 32), (rise) =>
    HORIZON.clone().lerp(rise > 0 ? ZENITH : NADIR, 1 - (1 - Math.abs(rise)) ** (rise > 0 ? 5 : 3)),
  );
  return new Mesh(dome, new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false }));
}

/** Each is a row of flat-bottomed puffs. `rise` gives its angle above the horizon from a share of the range. */
function makeClouds(count: number, rise: (share: number) => number): Mesh {
  const scatter = (index: number, step: number) => (index * step) % 1;
  const puffs = Array.from({ length: count }, (_, cloud) => {
    const angle = rise(scatter(cloud, 0.618));
    const size = 0.026 + 0.022 * scatter(cloud, 0.414);
    return [0.55, 1, 0.75, 0.45].map((share, place) => {
      const puff = coloured(new SphereGeometry(1, 9, 6), (height) =>
        CLOUD_SHADE.clone().lerp(WHITE, Math.min(height + 0.5, 1)),
      );
      const heights = puff.getAttribute("position");
      for (let index = 0; index < heights.count; index++) heights.setY(index, Math.max(heights.getY(index), -0.2));
      return puff
        .scale(size * share * 1.3, size * share, size * share)
        .translate((place - 1.5) * size * (cloud % 2 ? 1 : -1), Math.sin(angle) * 0.85, Math.cos(angle) * 0.85)
        .rotateY(((cloud + scatter(cloud, 0.732) * 0.6) / count) * 2 * Math.PI);
    });
  });
  return new Mesh(mergeGeometries(puffs.flat()), new MeshBasicMaterial({ vertexColors: true, fog: false }));
}

export class Sky extends Group {
  /** These show how far down a void goes. */
  readonly lowClouds = makeClouds(14, (share) => -MathUtils.lerp(0.08, 0.42, share));

  constructor() {
    super();
    this.add(
      makeDome(),
      makeClouds(13, (share) => MathUtils.lerp(0.06, 0.3, share)),
      this.lowClouds,
    );
    this.scale.setScalar(FAR_METRES * 0.95);
    // Last, so that only what is left uncovered is filled.
    for (const part of this.children) part.renderOrder = 2;
  }
}
