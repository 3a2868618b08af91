// The dialog that lists the controls, the formats and the adapter.
import type { App } from "./app.js";
import { figures, group, hint, showDialog } from "./widgets/controls.js";
import { h } from "./widgets/dom.js";

const POINTER = [
  ["Orbit", "Drag, or one finger"],
  ["Pan", "Right drag, or two fingers"],
  ["Zoom", "Wheel, or pinch"],
  ["Look around", "Middle drag"],
  ["Select", "Click or tap; Ctrl adds"],
  ["Select an area", "Shift and drag"],
  ["Focus", "Double click or tap"],
] as const;

const KEYS = [
  ["Orbit and zoom", "← ↑ → ↓ + −"],
  ["Fly", "W A S D Q E"],
  ["Fit; orthographic", "F O"],
  ["Standard views", "0 1 2 3 4 5"],
  ["Hide, isolate, show all", "H I U"],
  ["Measure", "M"],
  ["Sections; crop box", "X Y Z C"],
  ["X-ray", "R"],
  ["Run time; go to an event", "Space , ."],
  ["Follow a body", "G"],
  ["Search", "/"],
  ["Open; save the scene", "Ctrl+O Ctrl+S"],
  ["Cancel", "Esc"],
] as const;

export function showHelp({ viewer }: App): void {
  const keys = KEYS.map(([action, names]) =>
    h("div", {}, h("dt", {}, action), h("dd", {}, ...names.split(" ").map((name) => h("kbd", {}, name)))),
  );
  const { formats, version } = viewer.catalogue;
  const extensions = new Set(formats.flatMap((format) => format.extensions));
  const { adapter } = viewer.state;
  const drawing = adapter ? `, drawing with ${adapter.name}${adapter.software ? " (software)" : ""}` : "";
  showDialog(
    "Help",
    h(
      "div.columns",
      {},
      h(
        "div.stack",
        {},
        group("Mouse and touch", figures(...POINTER)),
        group(
          "In the tree",
          hint(
            "The arrow keys move, open and close. Enter selects, Space hides or shows, F goes there, P shows a storey's plan and Delete removes a model.",
          ),
        ),
      ),
      group("Keys", h("dl.figures", {}, ...keys)),
    ),
    group("Files that open", hint([...extensions].join(", "))),
    hint(`Vernier ${version}${drawing}. Your files stay on this device.`),
  ).classList.add("wide");
}
