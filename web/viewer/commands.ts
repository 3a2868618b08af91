// The commands of the top bar, and the keys that work wherever the focus is.
import { actionKeys, SOLAR_SYSTEM } from "vernier";
import type { App } from "./app.js";
import { askForAddress, chooseFiles, DEMO, openSample } from "./files.js";
import { showHelp } from "./help.js";
import { copyLink } from "./link.js";
import { download } from "./widgets/dom.js";
import type { IconName } from "./widgets/icons.js";

export interface Command {
  label: string;
  icon: IconName;
  /** With Ctrl or Command. */
  key?: string;
  needsScene?: true;
  run(app: App): void;
}

async function saveScene(app: App): Promise<void> {
  download(await app.viewer.saveScene());
  if (app.compared?.job === "deviate")
    app.messages.say("Scene saved, but a scene file holds no heat map.", "warning");
  else app.messages.say("Scene saved. Keep view.json beside the files that it names.");
}

async function saveScreenshot(app: App): Promise<void> {
  download(await app.messages.task("Drawing in full detail", () => app.viewer.screenshot()));
}

export const commands = {
  open: { label: "Open files", icon: "open", key: "o", run: chooseFiles },
  address: { label: "Open an address", icon: "address", run: askForAddress },
  demo: { label: "Demo building", icon: "building", run: (app) => app.attempt(openSample(app, DEMO)) },
  sky: { label: "Solar system", icon: "planet", run: (app) => app.attempt(openSample(app, SOLAR_SYSTEM)) },
  screenshot: {
    label: "Screenshot",
    icon: "camera",
    needsScene: true,
    run: (app) => app.attempt(saveScreenshot(app), "The screenshot failed"),
  },
  save: {
    label: "Save scene",
    icon: "save",
    key: "s",
    needsScene: true,
    run: (app) => app.attempt(saveScene(app), "The scene could not be saved"),
  },
  link: { label: "Copy link", icon: "link", needsScene: true, run: (app) => app.attempt(copyLink(app)) },
  clear: {
    label: "Close all",
    icon: "close",
    needsScene: true,
    run: (app) => app.attempt(app.viewer.clear()),
  },
  help: { label: "Help", icon: "help", run: showHelp },
} satisfies Record<string, Command>;

/** Says whether it used the key. */
function press(app: App, event: KeyboardEvent): boolean {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    const command = Object.values<Command>(commands).find((each) => each.key === key);
    if (command && (!command.needsScene || app.models.length)) command.run(app);
    return command !== undefined;
  }
  const isTyping = (event.target as Element).matches("select, input:not([type=checkbox], [type=range])");
  if (isTyping || event.altKey || event.repeat) return false;
  // Enter and Home belong to the control that has the focus.
  const action = key === "enter" || key === "home" ? undefined : actionKeys[key];
  const hasTime = app.viewer.state.timeline !== null;
  const takesSpace = (event.target as Element).matches("button, input, summary");
  if (key === "?" || key === "f1") showHelp(app);
  else if (key === "/") app.emit("search", "");
  else if (hasTime && (key === "," || key === "." || (key === " " && !takesSpace))) app.emit("timeKey", key);
  else if (hasTime && key === "g") app.emit("followKey", null);
  else if (action) app.attempt(app.viewer.act(action));
  else return false;
  return true;
}

export function followKeys(app: App): void {
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open], :popover-open")) return;
    if (event.key === "Escape") app.messages.cancelTasks();
    if (!event.defaultPrevented && press(app, event)) event.preventDefault();
  });
}
