// The rail of tools and their panels. A wide screen has room for the docked panel and one other; a
// narrow one has a single sheet under the view.
import type { App, Tool } from "./app.js";
import { tools } from "./tools/index.js";
import { iconButton } from "./widgets/controls.js";
import { h } from "./widgets/dom.js";
import { icon } from "./widgets/icons.js";

/** As in styles/layout.css. */
export const narrow = matchMedia("(max-width: 899px)");

export function createPanels(app: App): HTMLElement[] {
  const open = new Set<Tool>();
  const parts = new Map(tools.map((tool) => [tool, create(tool)]));

  function create(tool: Tool) {
    const tab = h("button", { ariaExpanded: "false" }, icon(tool.icon), h("span", {}, tool.title));
    const close = () => {
      setOpen(tool, false);
      tab.focus();
    };
    const panel = h(
      tool.docked ? "section.panel.docked" : "section.panel",
      { ariaLabel: tool.title, hidden: true, tabIndex: -1 },
      h("header", {}, h("h2", {}, tool.title), iconButton(`Close ${tool.title}`, close, "close")),
      h("div.body", {}, ...tool.create(app, tool)),
    );
    tab.onclick = ({ detail: clicks }) => {
      setOpen(tool, !open.has(tool));
      if (!clicks) panel.focus(); // the keyboard follows into it
    };
    return { tab, panel };
  }

  function setOpen(tool: Tool, isOpen: boolean): void {
    const part = parts.get(tool);
    if (!part || open.has(tool) === isOpen) return;
    for (const other of isOpen ? open : [])
      if (narrow.matches || other.docked === tool.docked) setOpen(other, false);
    if (isOpen) open.add(tool);
    else open.delete(tool);
    part.panel.hidden = !isOpen;
    part.tab.ariaExpanded = String(isOpen);
    if (isOpen) part.tab.scrollIntoView({ block: "nearest", inline: "nearest" });
    app.emit(isOpen ? "opened" : "closed", tool);
  }

  function arrange(): void {
    for (const tool of open) setOpen(tool, false);
    if (narrow.matches && window.top !== window) return; // a notebook's frame has little room
    for (const tool of tools) if (tool.initial && (tool.docked ?? !narrow.matches)) setOpen(tool, true);
  }

  arrange();
  narrow.addEventListener("change", arrange);
  app.on("show", (tool) => setOpen(tool, true));

  app.watch(["models", "bodies"], (state) => {
    for (const [tool, { tab }] of parts) {
      tab.hidden = tool.offered?.(state) === false;
      // Another takes its place, so that the view keeps its size.
      if (tab.hidden && open.has(tool)) arrange();
    }
  });
  const all = [...parts.values()];
  const rail = h("nav.rail", { ariaLabel: "Tools" }, ...all.map(({ tab }) => tab));
  return [rail, ...all.map(({ panel }) => panel)];
}
