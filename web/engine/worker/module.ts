// The WebAssembly module and its calls.
//
// A call waits for the GPU, for a file or for messages by suspending. Two calls may be under way at
// once, each in a lane with its own half of the C stack: one that reads a file into a scene apart,
// and one for everything else. That is what the desktop viewer does with a second thread.
import type { Failure, Packed } from "../protocol.js";
import { VernierError } from "../types.js";
import { codecImports } from "./codecs.js";
import type { Files } from "./files.js";
import { Heap, Status, type Exports, type Imports } from "./heap.js";
import { absentImport, systemImports } from "./system.js";
import { asVernierError, nextTurn, Output, Task } from "./task.js";
import { Binding } from "./webgpu/binding.js";

const LANE_BYTES = 4 << 20; // half of the stack's size in wasm/CMakeLists.txt
const READING_CALLS = ["is_scene_file", "read"];
const BUSY_MS = 40; // after which a long call lets messages in

function unpack(base64: string): Response {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
}

/** Positions go as decimals, which the library reads exactly. */
function positionsAsText(key: string, value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  if (key === "points") return value.map((point) => positionsAsText("point", point));
  return ["eye", "target", "point", "corner"].includes(key) ? value.map(String) : value;
}

/** The library knows that a read failed, and the task knows why. */
function explain({ code, message, option }: Failure, { cause }: Task): VernierError {
  if (!cause || !["io_error", "not_found"].includes(code)) return new VernierError(code, message, option);
  return new VernierError(cause.code, `${message.replace(/: No such file.*/, "")}: ${cause.message}`);
}

export class Module {
  readonly #heap = new Heap();
  readonly binding = new Binding(this.#heap);
  readonly #tasks: [Task, Task] = [new Task(), new Task()];
  #enter!: (name: number, args: number) => Promise<number>;

  static async load(packed: Packed, files: Files): Promise<Module> {
    const module = new Module();
    const heap = module.#heap;
    const [compiled, codecs] = await Promise.all([
      WebAssembly.compileStreaming(unpack(packed.engine)),
      unpack(packed.draco)
        .arrayBuffer()
        .then((draco) => codecImports(heap, draco)),
    ]);
    const known = {
      ...systemImports(heap),
      ...codecs,
      ...module.binding.imports(),
      ...module.#hostImports(files),
    };
    const imports: Record<string, Imports> = {};
    for (const { module: group, name } of WebAssembly.Module.imports(compiled))
      (imports[group] ??= {})[name] = known[name] ?? absentImport(name);
    heap.exports = (await WebAssembly.instantiate(compiled, imports)).exports as unknown as Exports;
    heap.exports.__wasm_call_ctors();
    module.#enter = WebAssembly.promising(heap.exports.call);
    return module;
  }

  /** One of wasm/calls.c. The caller sees to it that its lane is free. */
  async call<Value = undefined>(name: string, args: object = {}, task = new Task()): Promise<Value> {
    const { exports } = this.#heap;
    const lane = READING_CALLS.includes(name) ? 0 : 1;
    this.#tasks[lane] = task;
    const texts = [
      this.#heap.copyText(name),
      this.#heap.copyText(JSON.stringify(args, positionsAsText)),
    ] as const;
    let reply = 0;
    try {
      exports._emscripten_stack_restore((lane + 1) * LANE_BYTES);
      if (texts.every(Boolean)) reply = await this.#enter(...texts);
      if (!reply) throw new VernierError("out_of_memory", "not enough memory");
      const { value, failure } = JSON.parse(this.#heap.text(reply)) as { value: Value; failure?: Failure };
      if (failure) throw explain(failure, task);
      return value;
    } catch (error) {
      throw asVernierError(error, "engine_fault");
    } finally {
      for (const pointer of [...texts, reply]) exports.free(pointer);
    }
  }

  /** That of the running call, which its stack tells. */
  get #task(): Task {
    return this.#tasks[this.#heap.exports.emscripten_stack_get_current() <= LANE_BYTES ? 0 : 1];
  }

  /** wasm/host.h */
  #hostImports(files: Files): Imports {
    const heap = this.#heap;
    return {
      host_suspend: new WebAssembly.Suspending(() => this.#task.pending),
      host_open: (name: number, owner: number, file: number, size: number) => {
        const found = files.open(heap.text(name), owner, this.#task);
        if (typeof found === "number") return found;
        heap.setU32(file, found.id);
        heap.setU64(size, found.size);
        return Status.ok;
      },
      host_read: (file: number, offset: number, bytes: number, size: number) =>
        files.read(file, offset, heap.bytes(bytes, size), this.#task),
      host_create: (name: number) => this.#task.outputs.push(new Output(heap.text(name))),
      host_write: (file: number, offset: number, bytes: number, size: number) =>
        this.#task.outputs[file - 1]?.write(offset, heap.bytes(bytes, size)),
      host_attach: (key: number, bytes: number, size: number) =>
        void this.#task.attached.set(heap.text(key), heap.bytes(bytes, size).slice()),
      host_progress: (activity: number, subject: number, fraction: number) => {
        const task = this.#task;
        if (task.signal.aborted) return Status.cancelled;
        if (performance.now() - task.lastPause < BUSY_MS) return Status.ok;
        task.report({ activity: heap.text(activity), subject: heap.text(subject), fraction });
        task.pending = nextTurn().then(() => (task.lastPause = performance.now()));
        return Status.pending;
      },
      host_start_gpu_wait: () => void (this.#task.pending = this.binding.finished()),
      host_run_gpu_callbacks: () => this.binding.runCallbacks(),
    };
  }
}
