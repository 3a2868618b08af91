// The engine as a page sees it. The scene, the GPU and all the work are in a worker, which does
// what it is asked in order. docs/browser.md is the manual.
import { packed } from "virtual:payload";
import { Connection } from "./connection.js";
import { namedFiles } from "./inputs.js";
import type * as T from "./types.js";
import { VernierError } from "./types.js";

export interface ViewerEvents {
  /** `changed` has only the fields of `state` that are new. */
  change: { state: T.State; changed: Partial<T.State> };
  notice: T.Notice;
}

type Listeners = { [Name in keyof ViewerEvents]: Set<(event: ViewerEvents[Name]) => void> };

export class Viewer {
  readonly #listeners: Listeners = { change: new Set(), notice: new Set() };
  readonly #connection = new Connection({
    state: (changed) => {
      this.#state = { ...this.#state, ...changed };
      this.#emit("change", { state: this.#state, changed });
    },
    notice: (notice) => {
      this.#emit("notice", notice);
    },
  });
  #state = {} as T.State; // whole before `create` resolves
  #catalogue = {} as T.Catalogue;
  #natural = { width: 1280, height: 720, pixelRatio: 1 };
  #fixed: { width: number; height: number; pixelRatio: number } | null = null;

  private constructor() {
    // Only `create` makes one.
  }

  /**
   * Starts an engine that draws on a canvas, with an empty scene. It rejects with the code
   * "no_webgpu", "no_adapter" or "browser_too_old" and a message that says what to do.
   */
  static async create(canvas: HTMLCanvasElement, options: T.ViewerOptions = {}): Promise<Viewer> {
    if (!("gpu" in navigator)) {
      const advice = isSecureContext
        ? "Use a current Chrome, Edge, Firefox or Safari, with hardware acceleration on."
        : "Open this page over https, or from a file.";
      throw new VernierError("no_webgpu", `This browser offers no WebGPU here. ${advice}`);
    }
    if (!("Suspending" in WebAssembly))
      throw new VernierError(
        "browser_too_old",
        "This browser lacks WebAssembly's promise integration (JSPI). Update it, or use Chrome or Edge 137 or later.",
      );
    const viewer = new Viewer();
    viewer.#natural = { width: canvas.width, height: canvas.height, pixelRatio: 1 };
    const offscreen = canvas.transferControlToOffscreen();
    try {
      viewer.#catalogue = await viewer.#connection.ask(
        { kind: "start", canvas: offscreen, options, packed },
        {},
        [offscreen],
      );
    } catch (error) {
      viewer.destroy();
      throw error;
    }
    return viewer;
  }

  /** Frees the worker, its memory and its GPU device. */
  destroy(): void {
    this.#connection.close(new VernierError("cancelled", "the viewer was destroyed"));
  }

  /** It is up to date with a call by the time that call resolves. */
  get state(): T.State {
    return this.#state;
  }

  get catalogue(): T.Catalogue {
    return this.#catalogue;
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof ViewerEvents>(name: Name, listener: (event: ViewerEvents[Name]) => void): () => void {
    this.#listeners[name].add(listener);
    return () => this.#listeners[name].delete(listener);
  }

  #emit<Name extends keyof ViewerEvents>(name: Name, event: ViewerEvents[Name]): void {
    for (const listener of this.#listeners[name]) listener(event);
  }

  #call<Answer = void>(name: string, args: object = {}): Promise<Answer> {
    return this.#connection.ask({ kind: "call", name, args });
  }

  // ---- Files ----

  /**
   * Adds files to the scene, which can be used meanwhile. A scene file, or "solar-system", replaces
   * it. Files that others refer to, such as textures, are found among those given with them or
   * before. A bad file costs no other: the promise rejects when the rest are in.
   */
  async open(inputs: T.Input | Iterable<T.Input>, control: T.OpenControl = {}): Promise<T.Opened> {
    return this.#connection.ask(
      { kind: "open", files: namedFiles(inputs), options: control.options ?? {} },
      control,
    );
  }

  /** Makes files known by name, to models, scene files and jobs, without loading them. */
  async provide(inputs: T.Input | Iterable<T.Input>): Promise<void> {
    return this.#connection.ask({ kind: "provide", files: namedFiles(inputs) });
  }

  /** A scene file that names its models as they were opened. */
  saveScene(name = "view.json"): Promise<File> {
    return this.#connection.ask({ kind: "write", what: "save_scene", name });
  }

  /** The view with all of its detail and no marks, as a PNG or, by its name, a JPEG. */
  screenshot(name = "vernier.png"): Promise<File> {
    return this.#connection.ask({ kind: "write", what: "screenshot", name });
  }

  // ---- Jobs ----

  /** Runs one of the command's jobs on the scene, as docs/jobs.md says. The picture waits for it. */
  run<Json = Record<string, unknown>>(
    job: string,
    options: T.JobOptions = {},
    control: T.JobControl = {},
  ): Promise<T.JobResult<Json>> {
    return this.#connection.ask({ kind: "run", job, options, detached: control.detached ?? false }, control);
  }

  /**
   * After `run("verify")`, goes to one of its `elements` and shows it as built, or shows "all" by
   * their statuses. Null gives the elements their own looks back, and forgets the findings.
   */
  showFinding(finding: number | "all" | null): Promise<void> {
    return this.#call("show_finding", { finding });
  }

  async info(): Promise<T.Info> {
    return (await this.run<T.Info>("info")).json;
  }

  async witness(): Promise<T.Witness> {
    return (await this.run<T.Witness>("witness", {}, { detached: true })).json;
  }

  async pick(options: T.PickOptions): Promise<T.Picks> {
    return (await this.run<T.Picks>("pick", { ...options })).json;
  }

  // ---- Models and objects ----

  objects(model: T.ModelId): Promise<T.ObjectTable> {
    return this.#connection.ask({ kind: "objects", model, flagsOnly: false });
  }

  /** The `flags` of `objects` alone, for when `state.revision` advances. */
  objectFlags(model: T.ModelId): Promise<Uint8Array> {
    return this.#connection.ask({ kind: "objects", model, flagsOnly: true });
  }

  object(id: T.ObjectId): Promise<T.ObjectDetails> {
    return this.#call("object", { id });
  }

  /** The objects that meet all conditions, such as "class=IfcWall", "name=*door*" or "guid=…". */
  find(...conditions: string[]): Promise<T.ObjectId[]> {
    return this.#call("find", { conditions });
  }

  /** How many objects have each property. */
  propertyNames(): Promise<Record<string, number>> {
    return this.#call("property_names");
  }

  setVisible(objects: Iterable<T.ObjectId>, visible: boolean): Promise<void> {
    return this.#call("set_visible", { objects: [...objects], visible });
  }

  /** Shows these and hides the rest. With none it shows everything. */
  isolate(objects: Iterable<T.ObjectId>): Promise<void> {
    return this.#call("isolate", { objects: [...objects] });
  }

  select(objects: Iterable<T.ObjectId>, extend = false): Promise<void> {
    return this.#call("select", { objects: [...objects], extend });
  }

  /** Colours objects by "class", "storey" or a property, with a legend. Null undoes it. */
  colorBy(key: string | null): Promise<void> {
    return this.#call("color_by", { key });
  }

  setModelVisible(model: T.ModelId, visible: boolean): Promise<void> {
    return this.#call("set_model_visible", { model, visible });
  }

  removeModel(model: T.ModelId): Promise<void> {
    return this.#call("remove_model", { model });
  }

  /** Leaves an empty scene. */
  clear(): Promise<void> {
    return this.#call("clear");
  }

  /** Adds a finished measurement, and gives its overlay. */
  addMeasurement(points: readonly T.PositionLike[]): Promise<T.ModelId> {
    return this.#call("add_measurement", { points });
  }

  // ---- The view ----

  setStyle(style: Partial<T.Style>): Promise<void> {
    return this.#call("set_style", style);
  }

  setCamera(camera: Partial<T.Camera<T.PositionLike>>): Promise<void> {
    return this.#call("set_camera", camera);
  }

  /** Fits a model, an object or a body. */
  goTo(subject: { model: T.ModelId } | { object: T.ObjectId }): Promise<void> {
    return this.#call("go_to", subject);
  }

  /** Cuts above a storey's floor, and looks straight down at it. */
  showPlan(storey: T.ObjectId): Promise<void> {
    return this.#call("show_plan", { storey });
  }

  setSections(sections: readonly T.Section<T.PositionLike>[]): Promise<void> {
    return this.#call("set_sections", { sections });
  }

  setCrop(crop: T.Crop<T.PositionLike> | null): Promise<void> {
    return this.#call("set_crop", { crop });
  }

  /** `time` is UTC as ISO 8601, `rate` is as `state.timeRate`, and `frame` as `state.frame`. */
  setTime(clock: { time?: string; rate?: number; frame?: string }): Promise<void> {
    return this.#call("set_time", clock);
  }

  moveTimeline(move: T.TimelineMove): Promise<void> {
    return this.#call("move_timeline", move);
  }

  /** The most ticks that the timeline's scale has room for. At first it has none. */
  setTimelineTicks(count: number): Promise<void> {
    return this.#call("set_ticks", { count });
  }

  /** Keeps the camera with a body as time runs, and goes there unless it is followed already. */
  follow(body: T.ObjectId, how: T.Following = "place"): Promise<void> {
    return this.#call("follow", { body, how });
  }

  /** `instrument` is a place in the craft's `state.timeline.instruments`. Moving the camera ends it. */
  lookThrough(craft: T.ObjectId, instrument: number): Promise<void> {
    return this.#call("look_through", { craft, instrument });
  }

  /** By part of a name, or by a catalogue or NAIF number: how many match, and the best 40. */
  findBodies(text: string): Promise<{ count: number; best: T.Body[] }> {
    return this.#call("find_bodies", { text });
  }

  /** Fixes the view's size in pixels. Without a size it follows `fit` again. */
  resize(width?: number, height?: number): Promise<void> {
    this.#fixed = width === undefined || height === undefined ? null : { width, height, pixelRatio: 1 };
    this.#connection.tell({ kind: "resize", ...(this.#fixed ?? this.#natural) });
    return this.#call("nothing");
  }

  /** Tells the size of the canvas on the screen, in the screen's pixels. The element does this. */
  fit(width: number, height: number, pixelRatio: number): void {
    this.#natural = { width, height, pixelRatio };
    if (!this.#fixed) this.#connection.tell({ kind: "resize", ...this.#natural });
  }

  /** Resolves when the canvas shows all that was asked so far, in full detail. */
  settled(): Promise<void> {
    return this.#connection.ask({ kind: "settle" });
  }

  /** Destroys the GPU device, to rehearse its loss. */
  loseDevice(): Promise<void> {
    return this.#connection.ask({ kind: "loseDevice" });
  }

  // ---- Input. The element sends all of this by itself. ----

  act(action: T.Action): Promise<void> {
    return this.#call("act", { action });
  }

  /** Turns the camera about its target. */
  orbit(yaw: number, pitch: number): Promise<void> {
    return this.#call("orbit", { yaw, pitch });
  }

  pointer(input: T.PointerInput): void {
    this.#connection.tell({ kind: "pointer", input });
  }

  pinch(step: T.Pinch): void {
    this.#connection.tell({ kind: "pinch", step });
  }

  /** Keeps flying right, up and forward, in distances to the nearest surface a second. */
  fly(velocity: T.Vector): void {
    this.#connection.tell({ kind: "fly", velocity });
  }
}
