// Starts the engine, and puts the page together around it.
import "vernier";
import type { Notice, Viewer } from "vernier";
import { App } from "./app.js";
import { cameraBar, conditionBar, selectionBar, statusBar, topBar } from "./bars.js";
import { followKeys } from "./commands.js";
import { acceptDrops, openShare } from "./files.js";
import { followLink } from "./link.js";
import { Messages, noticeOf } from "./messages.js";
import { createPanels, narrow } from "./panels.js";
import { isShared } from "./share.js";
import { timelineBar } from "./timeline.js";
import { refusalScreen, startingScreen, welcomeScreen } from "./welcome.js";
import { h } from "./widgets/dom.js";

declare global {
  interface Window {
    /** On a shared page it resolves when the scene is open. */
    vernier: Promise<Viewer>;
  }
}

const view = h("vernier-viewer");
const stage = h("main.stage", {}, view);
const page = h("div.app.empty", {}, stage);
const starting = startingScreen();

function furnish(app: App): void {
  const welcome = welcomeScreen((command) => command.run(app));
  stage.append(cameraBar(app), conditionBar(app), selectionBar(app));
  page.prepend(topBar(app));
  page.append(welcome, ...createPanels(app), timelineBar(app), statusBar(app), app.messages.element);
  app.watch(["models"], ({ models }) => {
    const isEmpty = models.length === 0;
    const hadFocus = welcome.contains(document.activeElement);
    page.classList.toggle("empty", isEmpty);

    welcome.hidden = !isEmpty;
    if (hadFocus && !isEmpty) view.focus();
  });
  // On a phone the axes and the scale bar would lie over a legend.
  const fitMarks = () => view.toggleAttribute("no-axes", narrow.matches);
  narrow.addEventListener("change", fitMarks);
  fitMarks();
  acceptDrops(app);
  followKeys(app);
}

async function start(): Promise<Viewer> {
  const messages = new Messages();
  view.setAttribute("quiet", "");
  view.addEventListener("notice", (event) => messages.post((event as CustomEvent<Notice>).detail));
  document.body.append(page, starting);
  const app = new App(await view.viewer, messages);
  furnish(app);
  if (isShared()) {
    page.classList.add("unpacking");
    starting.remove();
    await openShare(app).catch((error: unknown) => messages.post(noticeOf(error)));
    page.classList.remove("unpacking");
  }
  starting.remove();
  const follow = () => app.attempt(followLink(app), "The link cannot be followed");
  addEventListener("hashchange", follow);
  follow();
  return app.viewer;
}

window.vernier = start();
window.vernier.catch((error: unknown) => {
  starting.remove();
  page.replaceWith(refusalScreen(noticeOf(error)));
});
