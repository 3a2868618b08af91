// The bars around and over the view: commands, the camera, the selection and the status.
import type { Action } from "vernier";
import { hasMission, hasSite, type App } from "./app.js";
import { commands, type Command } from "./commands.js";
import { coordinate, count } from "./format.js";
import { brand } from "./welcome.js";
import { button, iconButton } from "./widgets/controls.js";
import { fill, h } from "./widgets/dom.js";
import { icon } from "./widgets/icons.js";

export function topBar(app: App): HTMLElement {
  const needScene: HTMLButtonElement[] = [];
  const buttonFor = (command: Command) => {
    const made = button(command.label, () => command.run(app), command.icon);
    if (command.needsScene) needScene.push(made);
    return made;
  };
  const menu = h("div.menu", { popover: "auto" }, ...Object.values(commands).map(buttonFor));
  menu.onclick = () => menu.hidePopover();
  const menuButton = h("button.icon-button", { ariaLabel: "Menu", popoverTargetElement: menu }, icon("menu"));
  const { open, screenshot, save, link, help } = commands;
  const shortcuts = h("div.shortcuts", {}, ...[open, screenshot, save, link].map(buttonFor));
  const title = h("p.title");

  let sharedTitle: string | undefined;
  const showTitle = () => {
    const files = app.models.filter(({ format }) => format !== "bodies" && format !== "stars");
    const [first, ...more] = files.length ? files : app.models;
    const names = first && (more.length ? `${first.name} and ${more.length} more` : first.name);
    const isSky = !hasSite(app.viewer.state) && !hasMission(app.viewer.state);
    title.textContent = (first && sharedTitle) ?? (isSky ? "Solar system" : names) ?? "";
    document.title = first ? `${title.textContent} – Vernier` : "Vernier";
    for (const each of needScene) each.disabled = !first;
  };
  app.watch(["generation"], () => (sharedTitle = undefined));
  app.watch(["models", "bodies"], showTitle);
  app.on("shared", (share) => {
    sharedTitle = share.title;
    showTitle();
  });
  const helpButton = iconButton(help.label, () => help.run(app), help.icon, "?");
  return h("header.top", {}, menuButton, menu, brand(), title, app.messages.logButton, shortcuts, helpButton);
}

export function cameraBar(app: App): HTMLElement {
  const act = (action: Action) => () => app.attempt(app.viewer.act(action));
  const sides = [
    ["view3d", "3D", "3D view"],
    ["viewTop", "Top", "Top view"],
    ["viewSouth", "S", "From the south"],
    ["viewEast", "E", "From the east"],
    ["viewNorth", "N", "From the north"],
    ["viewWest", "W", "From the west"],
  ] as const;
  const views = sides.map(([action, text, label], key) =>
    h(
      text.length === 1 ? "button.icon-button.side" : "button.icon-button",
      { ariaLabel: label, title: `${label} (${key})`, onclick: act(action) },
      text,
    ),
  );
  const projection = iconButton("Orthographic", act("toggleProjection"), "ortho", "O");
  app.watch(["camera"], ({ camera }) => (projection.ariaPressed = String(camera.orthoHeight !== null)));
  const fit = iconButton("Fit", act("fit"), "fit", "F");
  return h(
    "div.pill.camera",
    { role: "group", ariaLabel: "Camera" },
    fit,
    h("hr"),
    ...views,
    h("hr"),
    projection,
  );
}

export function selectionBar(app: App): HTMLElement {
  const act = (action: Action) => () => app.attempt(app.viewer.act(action));
  const name = h("span.name", { role: "status" });
  const bar = h(
    "div.pill.selection",
    { role: "group", ariaLabel: "Selection" },
    name,
    iconButton("Hide", act("hide"), "hidden", "H"),
    iconButton("Isolate", act("isolate"), "isolate", "I"),
    iconButton("Deselect", () => app.attempt(app.viewer.select([])), "close", "Esc"),
  );
  app.follow(["selection"], async ({ selection }) => {
    const [first, ...more] = selection;
    bar.hidden = !first;
    if (first)
      name.textContent = more.length
        ? count(selection.length, "object")
        : (await app.viewer.object(first)).name;
  });
  return bar;
}

/** Shown over the view while the picture is not all that it should be. */
export function conditionBar(app: App): HTMLElement {
  const bar = h("p.pill.condition", { role: "status" });
  app.watch(["adapter", "detail"], ({ adapter, detail }) => {
    const texts = {
      complete: "",
      reading: "Loading detail…",
      failed: "Incomplete: some points could not be read",
    };
    bar.textContent = adapter ? texts[detail] : "Drawing waits for the graphics device";
    bar.classList.toggle("bad", detail === "failed");
    bar.hidden = !bar.textContent;
  });
  return bar;
}

export function statusBar(app: App): HTMLElement {
  const place = h("p.place");
  const totals = h("p");
  app.watch(["hover"], ({ hover }) => {
    if (!hover) {
      fill(place, "Drag to orbit, right-drag to pan, scroll to zoom");
      return;
    }
    const axes = hover.position.map((value, axis) =>
      h("span", {}, h("b", {}, "XYZ".charAt(axis)), coordinate(value)),
    );
    fill(place, ...axes, hover.name);
  });
  app.watch(["models", "adapter"], ({ adapter }) => {
    const objects = app.models.reduce((sum, { objectCount }) => sum + objectCount, 0);
    const system = app.models.find(({ crs }) => crs)?.crs;
    const parts = [system, count(objects, "object"), adapter?.software && "Software graphics"];
    totals.textContent = parts.filter(Boolean).join(" · ");
  });
  return h("footer.status", {}, place, totals);
}
