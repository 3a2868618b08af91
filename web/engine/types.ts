// The values that cross the engine's interface. Lengths are metres and angles degrees, with X east,
// Y north and Z up. Pixels are those of the view, which are the screen's own, from the top left.

/** Exact decimals: a JavaScript number would round them. */
export type Position = readonly [string, string, string];
/** Where a position is taken, numbers and lengths with units, such as "1.5 au", will do too. */
export type PositionLike = readonly [string | number, string | number, string | number];
export type Vector = readonly [number, number, number];
export type Pixel = readonly [number, number];
/** Ids are unique in a scene and never reused. 0 is none. */
export type ModelId = number;
export type ObjectId = number;

// ---- Files and jobs ----

/** A file: the user's own, bytes under a name, or an address. The name's extension gives the format. */
export type Input =
  | File
  | string
  | URL
  | { name: string; bytes: Blob | ArrayBuffer | Uint8Array<ArrayBuffer> }
  | { name: string; url: string };

export interface Progress {
  /** Such as "reading". */
  activity: string;
  /** Such as "scan.laz". */
  subject: string;
  fraction: number;
}

export interface TaskControl {
  /** Aborting rejects the task with the code "cancelled". */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** One use of an option: "20mm", 0.02, true, [640, 360] or a file. */
export type OptionValue = string | number | boolean | File | readonly (string | number)[];
/** The command's flags with underscores. A repeatable option also takes a list of values. */
export type JobOptions = Readonly<Record<string, OptionValue | readonly OptionValue[] | undefined>>;

export interface OpenControl extends TaskControl {
  /** Options for reading, such as `unit`, `y_up` or `translate`. */
  options?: JobOptions;
}

export interface JobControl extends TaskControl {
  /** The job gets a scene of its own, as the command does, and the one on show stays as it is. */
  detached?: boolean;
}

export interface Warnings {
  warnings: string[];
  warning_codes: string[];
}

export interface Opened extends Warnings {
  models: ModelId[];
}

export interface JobResult<Json = Record<string, unknown>> {
  /** What the command prints with --json, with coordinates as strings. */
  json: Json & Warnings;
  /** What `output`, `report` and the like named. */
  outputs: File[];
  /** False only if `check` was asked for and the verdict is against. */
  passed: boolean;
}

export interface Extent {
  count: number;
  min: Position | null;
  max: Position | null;
}

export interface Info extends Warnings {
  models: {
    path: string | null;
    format: string | null;
    unit_m: number | null;
    crs: string | null;
    triangles: Extent;
    points: Extent;
    lines: Extent;
  }[];
}

export interface Witness extends Warnings {
  adapter: string;
  cancellation: number;
  cases: { name: string; error: number; tolerance: number; pass: boolean }[];
}

export interface PickOptions {
  pixel: Pixel | readonly Pixel[];
  method?: "cpu" | "gpu";
  snap?: boolean;
}

export type Snap = "vertex" | "point" | "midpoint" | "face_centre" | "edge";

export interface Picks extends Warnings {
  picks: (
    | { hit: false }
    | {
        hit: true;
        position: Position;
        distance: number;
        model: number;
        object: string;
        element: number;
        snap: Snap | null;
      }
  )[];
}

/** What this build can do, for file dialogs and generated forms. */
export interface Catalogue {
  version: string;
  formats: { name: string; title: string; extensions: string[] }[];
  jobs: {
    name: string;
    summary: string;
    /** A switch has no form. */
    options: { name: string; form: string | null; help: string; repeatable: boolean }[];
  }[];
}

// ---- The scene ----

export interface Model {
  id: ModelId;
  name: string;
  /** The name under which its file was opened; jobs take that as an `input`. */
  path: string | null;
  format: string | null;
  crs: string | null;
  visible: boolean;
  /** An annotation, such as a finished measurement. */
  overlay: boolean;
  objectCount: number;
  hasPoints: boolean;
  /** The points in the file of a streamed cloud; 0 for any other model. */
  streamedPoints: number;
}

/** Bits of `ObjectTable.flags`. A room or an opening is hidden until it is requested. */
export const ObjectFlag = { visible: 1, highlighted: 2, onRequest: 4 } as const;

/** A model's objects in source order, as columns of equal length. */
export interface ObjectTable {
  ids: Uint32Array;
  /** What each belongs to, such as its storey; or 0. */
  parents: Uint32Array;
  flags: Uint8Array;
  names: string[];
  /** Such as "IfcWall"; or "". */
  classes: string[];
}

export interface ObjectDetails {
  id: ObjectId;
  model: ModelId;
  parent: ObjectId;
  name: string;
  visible: boolean;
  /** Null without geometry. */
  min: Position | null;
  max: Position | null;
  /** Null without triangles, and unless it is closed. */
  area: number | null;
  volume: number | null;
  /** In source order. A name may hold its set, as in "Pset_WallCommon.IsExternal". */
  properties: [name: string, value: string][];
}

export interface Style {
  pointColors: "auto" | "rgb" | "class" | "intensity" | "height";
  /** Pixels; 0 chooses from each cloud's spacing. */
  pointSize: number;
  samples: 1 | 4;
  /** Toward the sun; zero for the default. */
  sun: Vector;
  /** RRGGBB; null for the default. */
  background: string | null;
  shadows: boolean;
  unlit: boolean;
  gizmos: boolean;
  edges: boolean;
  ambientOcclusion: boolean;
  xray: boolean;
  fullDetail: boolean;
}

export interface Camera<Point = Position> {
  eye: Point;
  target: Point;
  /** Null for +Z, or +Y when looking straight down. */
  up: Vector | null;
  /** One of these two is null. */
  fov: number | null;
  orthoHeight: number | null;
  near: number;
}

/** Removes the side that the normal points to. */
export interface Section<Point = Position> {
  point: Point;
  normal: Vector;
}

/** Keeps corner + rotation·p for p from 0 to size. The rotation is nine numbers, by rows. */
export interface Crop<Point = Position> {
  corner: Point;
  size: Vector;
  rotation: readonly number[];
}

// ---- Tools ----

/** What a key or a button does. vernier/tools.h describes each. */
export const actions = [
  "fit",
  "view3d",
  "viewTop",
  "viewSouth",
  "viewEast",
  "viewNorth",
  "viewWest",
  "toggleProjection",
  "hide",
  "isolate",
  "showAll",
  "toggleMeasuring",
  "undoPoint",
  "finishMeasurement",
  "sectionX",
  "sectionY",
  "sectionZ",
  "toggleCrop",
  "escape",
] as const;
export type Action = (typeof actions)[number];

export interface PointerInput {
  /** The last three have no place: see VN_POINTER_LEAVE in vernier/tools.h. */
  kind: "move" | "down" | "up" | "wheel" | "leave" | "abort" | "keys";
  x?: number;
  y?: number;
  button?: "primary" | "pan" | "look";
  clicks?: number;
  /** Of the wheel; positive zooms in. */
  notches?: number;
  seconds?: number;
  /** Enlarges the reach of clicks, snaps and handles, as a finger needs. */
  reach?: number;
  /** Adds to the selection; a drag selects a rectangle; no snapping. */
  extend?: boolean;
  rectangle?: boolean;
  noSnap?: boolean;
}

/** One step of two fingers or a trackpad: what was at `from` comes to `to`, `scale` times as large. */
export interface Pinch {
  from: Pixel;
  to: Pixel;
  scale: number;
  /** The first step of a gesture, which takes hold of what is at `from`. */
  first: boolean;
}

export interface Hit {
  model: ModelId;
  object: ObjectId;
  name: string;
  element: number;
  elementName: string | null;
  snap: Snap | null;
  position: Position;
  distance: number;
}

/** The measurement in hand. With one point it has no figures. */
export interface Measurement {
  points: Position[];
  /** The points have different coordinate systems, so they are measured where they are drawn. */
  asDrawn: boolean;
  distance: number | null;
  horizontal: number | null;
  vertical: number | null;
  rise: number | null;
  grade: number | null;
  bearing: number | null;
  area: number | null;
  planArea: number | null;
  angle: number | null;
}

/** What is drawn over the picture, in its pixels. `<vernier-viewer>` draws all of it. */
export interface Marks {
  drag: "none" | "undecided" | "orbit" | "pan" | "look" | "rectangle" | "handle";
  /** Null behind the eye. */
  handles: (Pixel | null)[];
  heldHandle: number | null;
  cropCorners: (Pixel | null)[];
  pivot: Pixel | null;
  rectangle: [Pixel, Pixel] | null;
  /** While measuring: the last point, where the next would go, and the metres between them. */
  lastPoint: Pixel | null;
  nextPoint: Pixel | null;
  step: number | null;
  /** The world's X, Y and Z on the screen, each of length 1 or less. */
  axes: Pixel[];
  scaleBar: { pixels: number; text: string } | null;
}

// ---- Time ----

export interface Body {
  id: ObjectId;
  name: string;
}

/** The camera moves with a body's place, or turns with its attitude too. */
export type Following = "nothing" | "place" | "attitude";

/** Places are shares of the bar's length, and times are UTC. */
export interface TimelineMark {
  kind: "tick" | "covered" | "attitude" | "closest" | "eclipse";
  from: number;
  to: number;
  /** The place of `time`. */
  peak: number;
  time: string;
  text: string;
}

export interface Timeline {
  /** The selected body or craft, or the followed one, or the first craft. The marks are its. */
  subject: Body | null;
  followed: Body | null;
  following: Following;
  /** The subject's, and the one that the camera looks through. */
  instruments: string[];
  through: string | null;
  from: string;
  to: string;
  marks: TimelineMark[];
  /** The bar spans too many orbits to show all events. */
  tooLong: boolean;
}

/** What changes on the timeline as time runs. */
export interface Present {
  /** It may be off the bar. */
  place: number;
  /** The subject's state about its parent. */
  figures: [name: string, value: string][];
  /** Why the subject has no state, or why time was held back; or "". */
  notice: string;
}

/** vernier/timeline.h describes each. */
export type TimelineMove =
  | { move: "scrub"; place: number }
  | { move: "zoom"; place: number; amount: number }
  | { move: "pan"; amount: number }
  | { move: "next" | "previous" | "fit" };

export interface Adapter {
  name: string;
  software: boolean;
}

/** All that a page shows of the engine. A field that has not changed keeps its identity. */
export interface State {
  /** Null while a lost device is being replaced. */
  adapter: Adapter | null;
  /** Advances when a scene file, or the first file, replaces the scene. Ids then start again. */
  generation: number;
  /** Advances when objects may have been shown, hidden or given properties. */
  revision: number;
  models: Model[];
  selection: ObjectId[];
  hover: Hit | null;
  /** Null unless a click made the selection. */
  clicked: Hit | null;
  measuring: boolean;
  measurement: Measurement | null;
  camera: Camera;
  size: Pixel;
  sections: Section[];
  crop: Crop | null;
  style: Style;
  /** UTC, as ISO 8601. */
  time: string;
  /** Scene seconds for each real one; 0 while time stands still. */
  timeRate: number;
  /** The planets, moons and the like, without hidden ones or a catalogue's; and the camera's frame. */
  bodies: Body[];
  frame: string;
  /** Both are null in a scene without bodies. */
  timeline: Timeline | null;
  present: Present | null;
  marks: Marks;
  /** Whether all that the view needs of streamed clouds is on show. After "failed" it is not. */
  detail: "complete" | "reading" | "failed";
  /** How many frames have been drawn. */
  frames: number;
}

/** A warning of the scene, or a failure that belongs to no call, such as a lost device. */
export interface Notice {
  level: "warning" | "error";
  code: string;
  message: string;
}

export interface ViewerOptions {
  /** Bytes. A cloud that needs more is streamed. By default 1 GB, or less on a small device. */
  memory?: number;
  /** Bytes of buffers and textures; by default whatever the adapter gives. */
  gpuMemory?: number;
}

/** Every promise of the engine rejects with one. docs/warnings.md lists the codes. */
export class VernierError extends Error {
  override name = "VernierError";
  readonly code: string;
  /** The option that settles it, such as "unit". */
  readonly option: string | null;

  constructor(code: string, message: string, option: string | null = null) {
    super(message);
    this.code = code;
    this.option = option;
  }
}
