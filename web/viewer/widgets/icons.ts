// The icons: strokes on a grid of 24, with a tinted face where that helps to read them.

const CUBE = "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9";
const RING = "M12 3a9 9 0 100 18 9 9 0 000-18z";
const EYE = "M2.5 12Q6.5 5.5 12 5.5T21.5 12Q17.5 18.5 12 18.5T2.5 12z";
const CORNERS = "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5";
const SLICE = "M2 12l10-5 10 5-10 5z";
const SHEET = "M6 3h8l5 5v13H6z";

const shapes = {
  open: ["M3 18V5h6l2 2.5h8V11M3 18l3-7h16l-3.2 8H3.5z"],
  address: [`${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18z`],
  save: ["M12 4v11M7.5 10.5L12 15l4.5-4.5M4 16v4h16v-4"],
  link: [
    "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.5 4.5 0 016.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 015 12.5L6.5 11",
  ],
  camera: ["M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7z"],
  help: [`${RING}M9.5 9.5a2.5 2.5 0 114 2c-1 .7-1.5 1.1-1.5 2.2M12 16.8v.1`],
  earthworks: ["M2.5 19L9 6l4 7 2.5-3.5 6 9.5zM5.5 13.5q3.5 2 7.5-.5"],
  menu: ["M4 7h16M4 12h16M4 17h16"],
  close: ["M6 6l12 12M18 6L6 18"],
  check: ["M5 12.5l4.5 4.5L19 7.5"],
  plus: ["M12 5v14M5 12h14"],
  search: ["M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20"],
  chevron: ["M9.5 7l5 5-5 5"],
  warning: ["M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1"],
  error: [`${RING}M12 7.5V13M12 16.3v.1`],
  info: [`${RING}M12 11v5.5M12 7.7v.1`],
  lock: ["M5 11h14v9H5zM8 11V8a4 4 0 018 0v3"],
  tree: ["M3 4h9v4H3zM12 10.5h9v4h-9zM12 17h9v4h-9zM7 8v11h5M7 12.5h5", "M3 4h9v4H3z"],
  properties: ["M4 4h16v16H4zM7.5 8.5h2M12.5 8.5h4M7.5 12h2M12.5 12h4M7.5 15.5h2M12.5 15.5h4"],
  measure: ["M2.5 16.5l14-14 5 5-14 14zM6.5 12.5l2.5 2.5M9.5 9.5l1.7 1.7M12.5 6.5L15 9"],
  section: [`${SLICE}M6 14v3.5l6 3.5 6-3.5V14M12 17v4M12 12V2.5M9.5 5L12 2.5 14.5 5`, SLICE],
  crop: ["M7 2v15h15M2 7h15v15", "M7 7h10v10H7z"],
  look: [`${RING}M12 3v18`, "M12 3a9 9 0 010 18z"],
  deviation: ["M3 20h18M5 20v-3M8.5 20v-8M12 20V4M15.5 20V10M19 20v-4"],
  verify: ["M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5"],
  planet: [
    "M12 6a6 6 0 100 12 6 6 0 000-12zM6.2 11C3 13.5 1.8 15.8 2.6 17c1.1 1.7 6.2.6 11.2-2.4s8.5-6.2 7.6-7.7c-.6-1-2.5-1-5.2-.1",
  ],
  views: ["M6 3h12v18l-6-4.5L6 21z"],
  cube: [CUBE, "M12 3l8 4.5-8 4.5-8-4.5z"],
  points: ["M5 16h.1M7 10h.1M10 18.5h.1M11.5 13h.1M11 6.5h.1M16 9.5h.1M15.5 16.5h.1M19.5 13h.1M18 5h.1"],
  building: ["M5 21V4h10v17M15 10h4v11M3 21h18M8.5 8h3M8.5 12h3M8.5 16h3"],
  plan: ["M4 4h16v16H4zM4 12h5M13 12h7M13 4v8M13 16v4"],
  shown: [`${EYE}M12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z`],
  hidden: ["M3 9q4 6 9 6t9-6M6.5 13L4.5 16M12 15v3.5M17.5 13l2 3"],
  isolate: [
    "M9 9h6v6H9zM4 6V4h2M11 4h2M18 4h2v2M20 11v2M20 18v2h-2M13 20h-2M6 20H4v-2M4 13v-2",
    "M9 9h6v6H9z",
  ],
  fit: [`${CORNERS}M12 10a2 2 0 100 4 2 2 0 000-4z`],
  ortho: ["M4 9h11v11H4zM4 9l5-5h11v11l-5 5M15 9l5-5", "M4 9h11v11H4z"],
  flip: ["M8 20V4M4.5 7.5L8 4l3.5 3.5M16 4v16M12.5 16.5L16 20l3.5-3.5"],
  remove: ["M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13"],
  undo: ["M8.5 5L4 9.5 8.5 14M4 9.5h11a4.75 4.75 0 010 9.5h-4"],
  copy: ["M9 9h11v11H9zM15 9V4H4v11h5"],
  paint: ["M12 3.5C8 8.5 6 11.5 6 14.5a6 6 0 0012 0c0-3-2-6-6-11z"],
  report: [`${SHEET}M14 3v5h5M9.5 13h6M9.5 17h6`],
  play: ["M8 5l11 7-11 7z", "M8 5l11 7-11 7z"],
  previous: ["M6.5 6v12M18 6l-8 6 8 6z"],
  next: ["M17.5 6v12M6 6l8 6-8 6z"],
  pause: ["M8.5 5v14M15.5 5v14"],
} as const satisfies Record<string, readonly [strokes: string, face?: string]>;

export type IconName = keyof typeof shapes;

function drawing(name: string, ...paths: (readonly [kind: string, shape: string | undefined])[]) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.ariaHidden = "true";
  for (const [kind, shape] of paths) {
    if (!shape) continue;
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("class", kind);
    path.setAttribute("d", shape);
    svg.append(path);
  }
  return svg;
}

export function icon(name: IconName): SVGSVGElement {
  const [strokes, face]: readonly [string, string?] = shapes[name];
  return drawing(name, ["face", face], ["strokes", strokes]);
}

/** A main scale over a vernier scale, with the one pair of marks that line up. */
export function logo(): SVGSVGElement {
  const scales = "M2 4v6.5M7 7v3.5M17 7v3.5M22 4v6.5M4 13.5V20M8 13.5V17M16 13.5V17M20 13.5V20";
  return drawing("logo", ["scales", scales], ["match", "M12 2v20"]);
}
