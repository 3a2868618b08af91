// The tools, in the order of the rail.
import type { Tool } from "../app.js";
import { bodies } from "./bodies.js";
import { deviation } from "./deviation.js";
import { earthworks } from "./earthworks.js";
import { look } from "./look.js";
import { measure } from "./measure.js";
import { properties } from "./properties.js";
import { sections } from "./sections.js";
import { tree } from "./tree.js";
import { verify } from "./verify.js";
import { views } from "./views.js";

export const tools: readonly Tool[] = [
  tree,
  bodies,
  properties,
  measure,
  sections,
  look,
  deviation,
  verify,
  earthworks,
  views,
];
