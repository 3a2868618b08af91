// Finding a body or a craft, its state, and following it.
import type { Body, Following } from "vernier";
import type { App, Tool } from "../app.js";
import { count, sentence } from "../format.js";
import { button, checkbox, field, figures, group, hint, textInput } from "../widgets/controls.js";
import { fill, h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";

/** It is not selected, which would tint it. */
async function choose({ viewer }: App, { id }: Body): Promise<void> {
  await Promise.all([viewer.select([]), viewer.goTo({ object: id })]);
}

const bodyButton = (app: App, body: Body) => button(body.name, () => app.attempt(choose(app, body)));

function search(app: App): HTMLElement[] {
  const input = textInput("", "Name or number");
  input.type = "search";
  input.ariaLabel = "Find a body";
  const results = h("div.found", { hidden: true });
  const find = async () => {
    const text = input.value.trim();
    const found = await app.viewer.findBodies(text);
    if (text !== input.value.trim()) return [];
    const more = found.count - found.best.length;
    results.hidden = !text;
    fill(
      results,
      ...found.best.map((body) => bodyButton(app, body)),
      !found.count && hint("No body matches."),
      more > 0 && hint(`And ${count(more)} more.`),
    );
    return text ? found.best : [];
  };
  const clear = () => {
    input.value = "";
    results.hidden = true;
  };
  const chooseBest = async () => {
    const [best] = await find();
    if (!best) return;
    clear();
    await choose(app, best);
  };
  input.oninput = () => app.attempt(find());
  input.onkeydown = ({ key }) => {
    if (key === "Enter") app.attempt(chooseBest());
  };
  results.onclick = clear;
  app.watch(["generation"], clear);
  return [h("div.search", {}, icon("search"), input), results];
}

function subject(app: App): HTMLElement {
  const follow = (how: Following) => {
    const body = app.viewer.state.timeline?.subject;
    if (body) app.attempt(app.viewer.follow(body.id, how).finally(showFollowing));
  };
  const follows = checkbox((checked) => follow(checked ? "place" : "nothing"));
  const turns = checkbox((checked) => follow(checked ? "attitude" : "place"));
  const [name, state, instruments] = [h("strong"), h("div"), h("div")];
  const instrumentField = (craft: Body, instrument: string, index: number) => {
    const looks = checkbox((checked) => {
      if (checked) app.attempt(app.viewer.lookThrough(craft.id, index).finally(showFollowing));
      else follow("place");
    });
    looks.checked = app.viewer.state.timeline?.through?.toLowerCase() === instrument.toLowerCase();
    return field(`Look through ${instrument}`, looks);
  };
  const part = h(
    "div.stack",
    {},
    h("div.subject", {}, name),
    state,
    h("div", {}, field("Follow", follows), field("Turn with it", turns), instruments),
  );
  function showFollowing(): void {
    const { timeline } = app.viewer.state;
    part.hidden = !timeline?.subject;
    name.textContent = timeline?.subject?.name ?? "";
    follows.checked = timeline?.followed?.id === timeline?.subject?.id;
    turns.checked = follows.checked && timeline?.following === "attitude";
    const craft = timeline?.subject;
    if (craft) fill(instruments, ...timeline.instruments.map((each, i) => instrumentField(craft, each, i)));
  }
  app.watch(["timeline"], showFollowing);
  app.watch(["present"], ({ present }) =>
    fill(
      state,
      present?.figures.length ? figures(...present.figures) : hint(sentence(present?.notice ?? "")),
    ),
  );
  app.on("followKey", () => follow(follows.checked ? "nothing" : "place"));
  return part;
}

export const bodies: Tool = {
  title: "Bodies",
  icon: "planet",
  offered: (state) => state.bodies.length > 0,
  create(app, self) {
    const chips = h("div.chips");
    app.watch(["bodies"], (state) => fill(chips, ...state.bodies.map((body) => bodyButton(app, body))));
    app.on("loaded", () => app.viewer.state.bodies.length && app.emit("show", self));
    return [...search(app), subject(app), group("Go to", chips)];
  },
};
