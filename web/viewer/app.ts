// What the tools share: the engine, the messages, and the little that only the page knows.
import type { ModelId, ObjectTable, Position, State, Viewer } from "vernier";
import { noticeOf, type Messages } from "./messages.js";
import type { Comparison } from "./comparison.js";
import type { View } from "./view.js";
import type { Share } from "./share.js";
import type { Child } from "./widgets/dom.js";
import type { IconName } from "./widgets/icons.js";

/** A panel with a button on the rail. tools/index.ts lists them. */
export interface Tool {
  title: string;
  icon: IconName;
  /** On a wide screen it stands on the left, beside whichever other is open. */
  docked?: true;
  /** It is open at first, if there is room. */
  initial?: true;
  /** Without this it is always offered. */
  offered?(state: State): boolean;
  /** Called once. The panel keeps itself up to date through `app.watch` and `app.on`. */
  create(app: App, self: Tool): Child[];
}

const MISSION_FORMATS = ["oem", "omm", "spice", "tle"];
const SKY_FORMATS = ["bodies", "stars", ...MISSION_FORMATS];

/** False for a scene that is only sky. */
export const hasSite = ({ bodies, models }: State) =>
  !bodies.length || models.some(({ path, format }) => path && !SKY_FORMATS.includes(format ?? ""));

export const hasMission = ({ models }: State) =>
  models.some(({ format }) => MISSION_FORMATS.includes(format ?? ""));

interface Events {
  /** Asks for a tool's panel. */
  show: Tool;

  opened: Tool;
  closed: Tool;
  /** Asks the tree to search. */
  search: string;
  colored: string | null;
  /** The keys that run time and go to events, and the one that follows a body. */
  timeKey: " " | "," | ".";
  followKey: null;
  /** Some files have been opened. */
  loaded: null;
  /** A shared page's scene is open. */
  shared: Share;
}

export class App {
  readonly viewer: Viewer;
  readonly messages: Messages;
  /** For the models that a link can open again: an address, or a built-in scene. */
  readonly origins = new Map<ModelId, string>();
  /** The measurements that were made or restored here, by their overlays. */
  readonly measurements = new Map<ModelId, { points: Position[]; distance: number | null }>();
  colorKey: string | null = null;
  /** The panels that compare scans with a design, by their jobs, and what made the result on show. */
  readonly comparisons = new Map<string, Comparison>();
  compared: View["compared"] = null;
  /** The measurement in hand is a boundary, so the panel that draws it stays open. */
  drawsBoundary = false;
  readonly #events = new EventTarget();
  readonly #tables = new Map<ModelId, { count: number; table: Promise<ObjectTable> }>();

  constructor(viewer: Viewer, messages: Messages) {
    this.viewer = viewer;
    this.messages = messages;
    this.watch(["generation"], () => {
      this.#tables.clear();
      this.origins.clear();
      this.measurements.clear();
      this.colorKey = null;
    });
    this.watch(["models"], ({ models }) => {
      const present = new Set(models.map(({ id }) => id));
      for (const known of [this.#tables, this.measurements])
        for (const id of known.keys()) if (!present.has(id)) known.delete(id);
    });
  }

  /** Without overlays. */
  get models() {
    return this.viewer.state.models.filter(({ overlay }) => !overlay);
  }

  /** Calls `show` now, and whenever one of these fields changes. */
  watch(fields: readonly (keyof State)[], show: (state: State) => void): void {
    this.viewer.on("change", ({ state, changed }) => {
      if (fields.some((field) => field in changed)) show(state);
    });
    show(this.viewer.state);
  }

  /** The same for work that waits: one run at a time, and one more if the fields changed meanwhile.
      A run that fails because the scene has changed under it is not reported. */
  follow(fields: readonly (keyof State)[], show: (state: State) => Promise<void>): void {
    let changes = 0;
    let running = false;
    const run = async () => {
      running = true;
      for (let seen = -1; seen !== changes;) {
        seen = changes;
        await show(this.viewer.state).catch((error: unknown) => {
          if (seen === changes) this.messages.post(noticeOf(error));
        });
      }
      running = false;
    };
    this.watch(fields, () => {
      changes++;
      if (!running) void run();
    });
  }

  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): void {
    this.#events.addEventListener(name, (event) => listener((event as CustomEvent<Events[Name]>).detail));
  }

  emit<Name extends keyof Events>(name: Name, detail: Events[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** Lets work run, and tells the user if it fails. */
  attempt(work: Promise<unknown>, title?: string): void {
    work.catch((error: unknown) => this.messages.post(noticeOf(error), title ? [title] : undefined));
  }

  /** A model's objects, fetched once. Its `flags` are of that moment: ask `objectFlags` for today's. */
  table(model: ModelId): Promise<ObjectTable> {
    const count = this.viewer.state.models.find(({ id }) => id === model)?.objectCount ?? 0;
    const known = this.#tables.get(model);
    if (known?.count === count) return known.table;
    const table = this.viewer.objects(model);
    this.#tables.set(model, { count, table });
    table.catch(() => this.#tables.delete(model));
    return table;
  }

  async colorBy(key: string | null): Promise<void> {
    try {
      await this.viewer.colorBy(key);
      this.colorKey = key;
    } finally {
      this.emit("colored", this.colorKey);
    }
  }

  async copy(text: string, what: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    this.messages.say(`${what} copied`);
  }
}
