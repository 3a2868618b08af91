// The scene on show: one queue for all work on it, the state that the page is told, the frames, and
// the device. A frame is drawn only when something has changed, and never before the last is done.
import type { FromWorker, Signal } from "../protocol.js";
import { VernierError, type Notice, type State, type Vector } from "../types.js";
import type { Module } from "./module.js";
import { asVernierError, nextTurn, Task } from "./task.js";
import type { OpenGpu } from "./webgpu/binding.js";
import { openGpu, Screen } from "./webgpu/screen.js";

type Input = Exclude<Signal, { kind: "cancel" }>;
type Step = Input | { kind: "work"; run: () => Promise<void> };

const LONGEST_STEP_SECONDS = 0.25;
const HIDDEN_FRAME_MS = 100; // a hidden tab has no animation frames
/** So many faults, each soon after the last, stop the drawing until the scene changes. */
const MOST_FAULTS = 3;
const SOON_MS = 20_000;

const isHovering = (step: Step) =>
  step.kind === "pointer" && ["move", "leave", "keys"].includes(step.input.kind);

/** One step that stands for two in a row, or null. */
function merged(first: Step | undefined, second: Step): Step | null {
  if (first?.kind === "resize" && second.kind === "resize") return second;
  if (first?.kind === "pinch" && second.kind === "pinch" && !second.step.first)
    return {
      kind: "pinch",
      step: { ...first.step, to: second.step.to, scale: first.step.scale * second.step.scale },
    };
  const areMoves =
    first?.kind === "pointer" &&
    second.kind === "pointer" &&
    first.input.kind === "move" &&
    second.input.kind === "move";
  return areMoves ? second : null;
}

function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, HIDDEN_FRAME_MS);
  });
}

export class Stage {
  state = { revision: 0, frames: 0, detail: "complete", adapter: null } as State;
  readonly #module: Module;
  readonly #screen: Screen;
  readonly #post: (message: FromWorker) => void;
  readonly #gpuMemory: number;
  readonly #queue: Step[] = [];
  /** The JSON of each field, as the page has it. */
  readonly #told = new Map<string, string>();
  readonly #whenSettled: (() => void)[] = [];
  #draining = false;
  #frameIsComing = false;
  #stale = false;
  /** Each state that is asked for takes the search for the timeline's events a little further. */
  #searching = false;
  #velocity: Vector = [0, 0, 0];
  #lastFrame = 0;
  #refining: Task | null = null;
  #faults = { count: 0, time: -Infinity, revision: 0 };

  constructor(
    module: Module,
    canvas: OffscreenCanvas,
    gpuMemory: number,
    post: (message: FromWorker) => void,
  ) {
    this.#module = module;
    this.#screen = new Screen(canvas, module.binding);
    this.#gpuMemory = gpuMemory;
    this.#post = post;
  }

  // ---- The queue ----

  /** Runs `work` in its turn. The page has the new state before it has the result. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve) => {
      const run = async () => {
        const result = work();
        await result.catch(() => undefined);
        await this.#publish().finally(() => resolve(result));
      };
      this.send({ kind: "work", run });
    });
  }

  send(step: Step): void {
    const both = merged(this.#queue.at(-1), step);
    if (both) this.#queue.pop();
    this.#queue.push(both ?? step);
    const movesTheView = step.kind !== "work" && !isHovering(step);
    if (movesTheView) this.#refining?.cancel(); // rather than wait for the network
    if (!this.#draining) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    await nextTurn(); // so that input which has already arrived is merged
    for (let step = this.#queue.shift(); step; step = this.#queue.shift())
      await this.#take(step).catch(this.#complain);
    this.#draining = false;
    this.#planFrame();
  }

  async #take(step: Step): Promise<void> {
    if (step.kind === "work") return step.run();
    if (step.kind === "fly") this.#velocity = step.velocity;
    else if (step.kind === "pointer") await this.#module.call("pointer", step.input);
    else if (step.kind === "pinch") await this.#module.call("pinch", step.step);
    else {
      const most = this.#module.binding.gpu?.device.limits.maxTextureDimension2D ?? Infinity;
      const scale = Math.min(1, most / Math.max(step.width, step.height));
      const [width, height] = [step.width, step.height].map((side) => Math.max(Math.round(side * scale), 1));
      await this.#module.call("resize", { width, height, pixelRatio: step.pixelRatio * scale });
    }
    if (!this.#queue.length) await this.#publish();
  }

  notify(notice: Notice): void {
    this.#post({ kind: "notice", notice });
  }

  readonly #complain = (error: unknown): void => {
    const { code, message } = asVernierError(error, "engine_fault");
    this.notify({ level: "error", code, message });
  };

  async #publish(): Promise<void> {
    const now = await this.#module.call<{
      state: Partial<State>;
      warnings: Notice[];
      stale: boolean;
      searching: boolean;
    }>("state", { revision: this.state.revision });
    this.state = { ...this.state, ...now.state };
    this.#stale = now.stale;
    this.#searching = now.searching;
    if (now.stale && this.#hasStreams) this.state.detail = "reading";
    if (!this.#hasStreams) this.state.detail = "complete";
    const { adapter, frames, detail } = this.state;
    const changes = Object.entries({ ...now.state, adapter, frames, detail }).filter(([key, value]) => {
      const text = JSON.stringify(value);
      const isNew = this.#told.get(key) !== text;
      this.#told.set(key, text);
      return isNew;
    });
    if (changes.length) this.#post({ kind: "state", changes: Object.fromEntries(changes) });
    for (const notice of now.warnings) this.notify(notice);
  }

  // ---- Frames ----

  get #hasStreams(): boolean {
    return this.state.models.some((model) => model.streamedPoints > 0);
  }

  get #isMoving(): boolean {
    return this.state.timeRate !== 0 || this.#velocity.some(Boolean);
  }

  /** Streamed clouds catch up with a camera that has come to rest. */
  get #canRefine(): boolean {
    return this.state.detail === "reading" && this.state.marks.drag === "none";
  }

  /** Resolves when nothing more is to be drawn, or after the next frame of a scene that moves. */
  settled(): Promise<void> {
    return new Promise((resolve) => void this.inTurn(() => Promise.resolve(this.#whenSettled.push(resolve))));
  }

  #planFrame(): void {
    if (this.#frameIsComing || !this.#told.size) return;
    const hasGivenUp = !this.state.adapter && this.#faults.revision === this.state.revision;
    const isNeeded = !hasGivenUp && (this.#stale || this.#isMoving || this.#canRefine || this.#searching);
    if (!isNeeded || this.#isMoving) {
      const waiting = this.#whenSettled.splice(0);
      if (waiting.length)
        void this.#module.binding
          .finished()
          .then(nextFrame)
          .then(() => waiting.forEach((resolve) => resolve()));
    }
    if (!isNeeded) return;
    this.#frameIsComing = true;
    const ready =
      this.#stale || this.#isMoving
        ? Promise.all([this.#module.binding.finished(), nextFrame()])
        : Promise.resolve();
    ready.then(() => this.inTurn(() => this.#frame())).catch(this.#complain);
  }

  async #frame(): Promise<void> {
    this.#frameIsComing = false;
    if (!this.state.adapter) await this.openDevice();
    const seconds = this.#lastFrame
      ? Math.min((performance.now() - this.#lastFrame) / 1000, LONGEST_STEP_SECONDS)
      : 1 / 60;
    this.#lastFrame = this.#isMoving ? performance.now() : 0;
    if (this.#isMoving)
      await this.#module.call("advance", { seconds, steps: this.#velocity.map((speed) => speed * seconds) });
    await this.#publish();
    if (this.#stale || this.#isMoving) await this.#draw();
    else if (this.#canRefine) await this.#refine();
    if (!this.#isMoving) this.#lastFrame = 0;
  }

  async #draw(): Promise<void> {
    const { gpu } = this.#module.binding;
    if (!gpu) return;
    try {
      await this.#module.call("draw", { target: this.#screen.target(gpu.device, this.state.size) });
    } catch (error) {
      if (gpu.fault) return; // which is told as the device is replaced
      if (!(error instanceof VernierError) || error.code !== "out_of_memory") throw error;
      throw new VernierError(
        error.code,
        `${error.message}. All that was loaded is kept: remove a model, or make the view smaller.`,
      );
    }
    this.#screen.present();
    this.state.frames++;
  }

  async #refine(): Promise<void> {
    const task = (this.#refining = new Task());
    try {
      if (await this.#module.call<boolean>("refine", {}, task)) this.state.detail = "complete";
    } catch (error) {
      if (task.signal.aborted) return;
      this.state.detail = "failed";
      throw error;
    }
  }

  // ---- The device ----

  /** Opens the first device, or one in place of the last. */
  async openDevice(): Promise<void> {
    const { binding } = this.#module;
    const old = binding.gpu;
    binding.gpu = null;
    this.state.adapter = null;
    this.#faults.revision = this.state.revision;
    old?.device.destroy();
    const gpu = (binding.gpu = await openGpu(this.#onFault));
    await this.#module.call("open_gpu", { gpuMemory: this.#gpuMemory });
    this.state.adapter = { name: gpu.name, software: gpu.software };
  }

  readonly #onFault = (gpu: OpenGpu): void => {
    if (gpu !== this.#module.binding.gpu) return;
    const count = performance.now() - this.#faults.time < SOON_MS ? this.#faults.count + 1 : 1;
    this.#faults = { count, time: performance.now(), revision: this.state.revision };
    this.state.adapter = null;
    const isMemory = gpu.fault?.type === "out-of-memory";
    const cause = isMemory
      ? "The GPU ran out of memory"
      : `The GPU failed (${gpu.fault?.message.trim() ?? ""})`;
    const triesAgain = count < MOST_FAULTS;
    const advice = triesAgain
      ? "It is started again, and all that was loaded is kept."
      : "Drawing has stopped, and all that was loaded is kept. Remove a model to try again, or save the scene and reload the page.";
    this.notify({
      level: triesAgain ? "warning" : "error",
      code: isMemory ? "out_of_memory" : "device_lost",
      message: `${cause}. ${advice}`,
    });
    this.inTurn(() => (triesAgain ? this.openDevice() : Promise.resolve())).catch(this.#complain);
  };
}
