// Jobs and loading: from a page's options and files to the module's calls.
import type { NamedFile } from "../protocol.js";
import type { Catalogue, JobOptions, JobResult, Opened, OptionValue, Warnings } from "../types.js";
import type { Files } from "./files.js";
import type { Module } from "./module.js";
import type { Stage } from "./stage.js";
import { asVernierError, extensionOf, type Task } from "./task.js";

const SOLAR_SYSTEM = "solar-system";
/** These leave the picture as it is, unless an option changes the view. */
const QUESTIONS = ["info", "objects", "pick", "select"];
const QUESTION_OPTIONS = ["pixel", "method", "snap", "rect", "objects", "output"];
const IMAGES = ["png", "jpg", "jpeg"];
/** Bytes. Past this a COPC file at an address is streamed, so that it shows before it is all here. */
const REMOTE_COPC_MEMORY = 128e6;

const isList = (value: unknown): value is readonly OptionValue[] => Array.isArray(value);

export class Jobs {
  readonly #module: Module;
  readonly #stage: Stage;
  readonly #files: Files;
  readonly #catalogue: Catalogue;
  readonly #memory: number;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(module: Module, stage: Stage, files: Files, catalogue: Catalogue, memory: number) {
    this.#module = module;
    this.#stage = stage;
    this.#files = files;
    this.#catalogue = catalogue;
    this.#memory = memory;
  }

  provide(files: NamedFile[]): void {
    for (const file of files) if (file.name !== SOLAR_SYSTEM) this.#files.add(file);
  }

  #text(value: OptionValue): string {
    if (!(value instanceof File)) return String(value); // a list is joined by commas
    this.#files.add({ name: value.name, blob: value });
    return value.name;
  }

  /** A list is one value, such as X,Y, unless the option is repeatable and its items are whole values. */
  #pairs(job: string, options: JobOptions): [string, string][] {
    const known = this.#catalogue.jobs.find(({ name }) => name === job)?.options;
    return Object.entries(options).flatMap(([name, value]) => {
      if (value === undefined) return [];
      const option = known?.find((candidate) => candidate.name === name);
      const isWhole = (item: OptionValue) =>
        !option?.form?.includes(",") || isList(item) || (typeof item === "string" && item.includes(","));
      const values =
        isList(value) && option?.repeatable && value.every(isWhole) ? value : [value as OptionValue];
      return values.map((item): [string, string] => [name, this.#text(item)]);
    });
  }

  run(job: string, given: JobOptions, detached: boolean, task: Task): Promise<JobResult> {
    return this.#stage.inTurn(async () => {
      task.throwIfCancelled();
      const options = this.#pairs(job, given);
      const onlyAsks = QUESTIONS.includes(job) && options.every(([name]) => QUESTION_OPTIONS.includes(name));
      const passed = await this.#module.call<boolean>(
        "run",
        { job, options, detached, onlyAsks, memory: this.#memory },
        task,
      );
      const json = JSON.parse(task.text("json")) as JobResult["json"];
      return { json, passed, outputs: task.outputs.map((output) => output.toFile()) };
    });
  }

  open(files: NamedFile[], options: JobOptions, task: Task): Promise<Opened> {
    const opened = this.#reading.then(() => this.#openAll(files, options, task));
    this.#reading = opened.catch(() => undefined);
    return opened;
  }

  /** Scene files come first and images last, and what an earlier file has used is not loaded again. */
  async #openAll(files: NamedFile[], options: JobOptions, task: Task): Promise<Opened> {
    this.provide(files);
    const scenes = await this.#scenesAmong(files, task);
    const rank = ({ name }: NamedFile) => {
      if (scenes.has(name)) return 0;
      if (IMAGES.includes(extensionOf(name))) return 2;
      return this.#catalogue.formats.some(({ extensions }) => extensions.includes(extensionOf(name))) ? 1 : 3;
    };
    const result: Opened = { models: [], warnings: [], warning_codes: [] };
    const failures = [];
    for (const file of files.toSorted((a, b) => rank(a) - rank(b))) {
      task.throwIfCancelled();
      if (rank(file) > 0 && task.opened.has(file.name)) continue;
      try {
        await this.#openOne(file, options, task, result, scenes);
      } catch (error) {
        const failure = asVernierError(error, "engine_fault");
        const isCompanion = rank(file) > 1 && result.models.length > 0;
        if (isCompanion) this.#warn(result, "file_unused", `${file.name} was not used: ${failure.message}`);
        else failures.push(failure);
      }
    }
    task.throwIfCancelled();
    const [first] = failures;
    if (!first) return result;
    first.message = failures.map(({ message }) => message).join("\n");
    throw first;
  }

  /** The names of those that replace the scene. JSON may hold orbital elements instead. */
  async #scenesAmong(files: NamedFile[], task: Task): Promise<Set<string>> {
    const scenes = new Set<string>();
    for (const { name } of files) {
      const isJson = extensionOf(name) === "json";
      if (
        name === SOLAR_SYSTEM ||
        (isJson && (await this.#module.call<boolean>("is_scene_file", { name }, task)))
      )
        scenes.add(name);
    }
    task.opened.clear(); // none of them is loaded yet
    return scenes;
  }

  #warn(result: Warnings, code: string, message: string): void {
    result.warnings.push(message);
    result.warning_codes.push(code);
    this.#stage.notify({ level: "warning", code, message });
  }

  async #openOne(
    file: NamedFile,
    given: JobOptions,
    task: Task,
    result: Opened,
    scenes: Set<string>,
  ): Promise<void> {
    const replace = scenes.has(file.name);
    const job = replace ? "view" : "load";
    const size = replace ? this.#stage.state.size.join("x") : undefined;
    const options = this.#pairs(job, { size, ...given, input: file.name });
    const mayBeRemoteCopc = "url" in file && (replace || file.name.toLowerCase().endsWith(".copc.laz"));
    const memory = mayBeRemoteCopc ? Math.min(this.#memory, REMOTE_COPC_MEMORY) : this.#memory;
    task.cause = null;
    task.report({ activity: "reading", subject: file.name, fraction: 0 });
    await this.#module.call("read", { job, options, memory }, task);
    const { warnings, warning_codes } = JSON.parse(task.text("json")) as Warnings;
    result.warnings.push(...warnings);
    result.warning_codes.push(...warning_codes);

    const earlier = await this.#stage.inTurn(async () => {
      const ids = replace ? [] : this.#stage.state.models.map(({ id }) => id);
      const fit = !scenes.size && ids.every((id) => result.models.includes(id)); // the scene was empty
      await this.#module.call("take", { replace, fit });
      return ids;
    });
    if (replace) result.models = [];
    result.models.push(...this.#stage.state.models.map(({ id }) => id).filter((id) => !earlier.includes(id)));
  }
}
