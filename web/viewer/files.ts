// Getting files into the scene: from the dialog, a drop, an address, the demo or a shared page.
import { SOLAR_SYSTEM, VernierError, type Input, type JobOptions } from "vernier";
import { hasSite, type App } from "./app.js";
import { demoDesign, demoScan } from "./demo/index.js";
import { count, sentence } from "./format.js";
import { noticeOf } from "./messages.js";
import { readShare, unpack } from "./share.js";
import { agrees, ask, button, hint, select, textInput } from "./widgets/controls.js";
import { h } from "./widgets/dom.js";

export const DEMO = "demo";

const KERNEL_ADVICE =
  "A browser cannot read SPICE kernels. “vernier share KERNEL… -o mission.html” writes a page that plays them.";

const nameOf = (input: Input) =>
  typeof input === "string" || input instanceof URL ? (String(input).split("/").pop() ?? "") : input.name;

/** A button that asks for the reading option which a failure names, and then tries again. */
function retryButton(app: App, inputs: Input[], options: JobOptions, error: VernierError) {
  const known = app.viewer.catalogue.jobs.find(({ name }) => name === "info")?.options;
  const option = known?.find(({ name }) => name === error.option);
  if (!option) return null;
  const { form, help } = option;
  const label = option.name.replaceAll("_", " ");
  const retry = (value: string | true) => {
    const loaded = new Set(app.models.map(({ path }) => path));
    const rest = inputs.filter((input) => !loaded.has(nameOf(input)));
    void openFiles(app, rest, { ...options, [option.name]: value });
  };
  if (!form) return button(`Open with “${label}”`, () => retry(true));
  return button(`Give the ${label}…`, () => {
    const words = form.split("|");
    const input = words.length > 1 ? select(words.map((word) => [word, word])) : textInput("", form);
    const title = `Give the ${label}`;
    ask({ title, text: `${sentence(help)}.`, label: sentence(label), action: "Open" }, input, retry);
  });
}

/** Resolves to whether all were opened. A failure is shown, and costs nothing that was loaded. */
export async function openFiles(app: App, inputs: Input[], options: JobOptions = {}): Promise<boolean> {
  const [first, ...more] = inputs;
  if (!first) return false;
  const subject = more.length ? count(inputs.length, "file") : nameOf(first);
  try {
    await app.messages.task(`Opening ${subject}`, (control) =>
      app.viewer.open(inputs, { ...control, options }),
    );
    app.emit("loaded", null);
    return true;
  } catch (error) {
    const title = more.length ? "A file could not be opened" : `${subject} could not be opened`;
    const retry = error instanceof VernierError && retryButton(app, inputs, options, error);
    const advice =
      typeof first === "string"
        ? "Check the address, and that its server allows other sites to read it (CORS)."
        : "Check the file, or export it again.";
    const needsShare = error instanceof VernierError && error.code === "spice_missing";
    const kept = app.models.length ? " What was open is still here." : "";
    app.messages.post(
      noticeOf(error),
      [title, retry ? kept : (needsShare ? KERNEL_ADVICE : advice) + kept],
      retry,
    );
    return false;
  }
}

async function openDemo(app: App): Promise<boolean> {
  if (!(await openFiles(app, [demoDesign()]))) return false;
  await app.viewer.setCamera({ eye: [2_600_030, 1_199_972, 470], target: [2_600_009, 1_200_004, 453] });
  await app.viewer.act("fit");
  const scan = await app.messages.task("Scanning the demo", demoScan);
  if (!scan || !(await openFiles(app, [scan], { unit: "m" }))) return false;
  const scanModel = app.models.at(-1);
  if (scanModel) await app.viewer.setModelVisible(scanModel.id, false);
  return true;
}

/** Opens what a link can name too: the demo, the solar system or a web address. */
export async function openOrigin(app: App, origin: string): Promise<void> {
  const { generation, models } = app.viewer.state;
  if (!(await (origin === DEMO ? openDemo(app) : openFiles(app, [origin])))) return;
  const before = generation === app.viewer.state.generation ? models.map(({ id }) => id) : [];
  for (const { id } of app.models) if (!before.includes(id)) app.origins.set(id, origin);
}

export const isBuiltIn = (origin: string) => origin === DEMO || origin === SOLAR_SYSTEM;

const isOnlySamples = (app: App) => app.models.every(({ id }) => isBuiltIn(app.origins.get(id) ?? ""));

/** A built-in scene takes the place of what is open. */
export async function openSample(app: App, origin: string): Promise<void> {
  const text = hint("The open models and their measurements will be closed.");
  if (!isOnlySamples(app) && !(await agrees("Replace the scene?", "Replace", text))) return;
  await app.viewer.clear();
  await openOrigin(app, origin);
}

/** Runs `open`, which adds the user's own files, and offers to go to them: they may be out of sight. */
async function addOwn(app: App, open: () => Promise<unknown>): Promise<void> {
  // Among the planets a site would lie inside the Sun.
  const leavesSky = !hasSite(app.viewer.state) && isOnlySamples(app);
  if (leavesSky) await app.viewer.clear();
  const before = app.models;
  await open();
  const added = app.models[before.length];
  if (leavesSky && !added) await openOrigin(app, SOLAR_SYSTEM);
  if (!added || !before.length || app.models[0]?.path !== before[0]?.path) return;
  app.messages.say(
    `Added ${added.name}`,
    "check",
    button("Go to", () => app.attempt(app.viewer.goTo({ model: added.id }))),
  );
}

export function chooseFiles(app: App): void {
  const input = h("input", { type: "file", multiple: true });
  input.onchange = () => app.attempt(addOwn(app, () => openFiles(app, [...(input.files ?? [])])));
  input.click();
}

export function askForAddress(app: App): void {
  const input = textInput("", "https://example.org/site.copc.laz");
  input.type = "url";
  input.pattern = "[hH][tT][tT][pP][sS]?://.+";
  const text =
    "A COPC cloud is streamed: only what the view needs is fetched. Other files are fetched whole. " +
    "The server must allow range requests and other sites (CORS).";
  ask({ title: "Open an address", text, label: "Address", action: "Open" }, input, (address) =>
    app.attempt(addOwn(app, () => openOrigin(app, address))),
  );
}

/** All files at or under a dropped entry, named by their paths, so that models find their textures. */
async function filesOf(entry: FileSystemEntry): Promise<Input[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const bytes = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ name: entry.fullPath.slice(1), bytes }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Input[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(filesOf))).flat());
  }
}

async function openDropped(app: App, dropped: DataTransfer): Promise<void> {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const hasFolder = entries.some(({ isDirectory }) => isDirectory);
  const files = hasFolder ? (await Promise.all(entries.map(filesOf))).flat() : [...dropped.files];
  await addOwn(app, () => openFiles(app, files));
}

export function acceptDrops(app: App): void {
  const showTarget = (shown: boolean) => document.body.classList.toggle("dropping", shown);
  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  };
  document.ondragleave = (event) => {
    if (!event.relatedTarget) showTarget(false);
  };
  document.ondrop = (event) => {
    showTarget(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    app.attempt(openDropped(app, event.dataTransfer), "The files could not be read");
  };
}

export async function openShare(app: App): Promise<void> {
  const share = readShare();
  const inputs = await app.messages.task("Unpacking", () => Promise.all(share.files.map(unpack)));
  const scene = inputs.find((input) => nameOf(input) === share.scene) ?? share.scene;
  await app.viewer.provide(inputs);
  if (await openFiles(app, [scene])) app.emit("shared", share);
}
