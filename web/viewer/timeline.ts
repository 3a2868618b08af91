// The timeline under the view: the clock's controls, and the bar that the engine describes.
import type { TimelineMark, TimelineMove } from "vernier";
import { hasMission, type App } from "./app.js";
import { sentence } from "./format.js";
import { button, iconButton, select, textInput } from "./widgets/controls.js";
import { fill, h } from "./widgets/dom.js";

const DAY = 86400;
const SPEEDS = [
  [-30 * DAY, "Back 30 days a second"],
  [-DAY, "Back a day a second"],
  [-3600, "Back an hour a second"],
  [-60, "Back a minute a second"],
  [1, "Real time"],
  [10, "10 seconds a second"],
  [60, "A minute a second"],
  [600, "10 minutes a second"],
  [3600, "An hour a second"],
  [DAY, "A day a second"],
  [30 * DAY, "30 days a second"],
  [365.25 * DAY, "A year a second"],
] as const;
const PIXELS_FOR_A_TICK = 100;
const KEY_STEP = 0.01; // of the bar

const percent = (place: number) => `${place * 100}%`;
const inWords = (time: string) => `${time.slice(0, 19).replace("T", " ")} UTC`;

/** Moves come faster than frames, so those that wait are joined into one. */
function mover(app: App): (move: TimelineMove) => void {
  const waiting: TimelineMove[] = [];
  const drain = async () => {
    for (let move = waiting[0]; move; move = waiting[0])
      await app.viewer.moveTimeline(move).finally(() => waiting.shift());
  };
  return (move) => {
    const last = waiting.length > 1 ? waiting.at(-1) : undefined;
    if (last?.move === "scrub" && move.move === "scrub") last.place = move.place;
    else if (last?.move === "pan" && move.move === "pan") last.amount += move.amount;
    else if (last?.move === "zoom" && move.move === "zoom") last.amount *= move.amount;
    else if (waiting.push(move) === 1) app.attempt(drain().finally(() => (waiting.length = 0)));
  };
}

function markElement(app: App, { kind, from, to, peak, time, text }: TimelineMark): HTMLElement {
  const isEvent = kind === "closest" || kind === "eclipse";
  const label = `${text}, ${inWords(time)}`;
  const element = isEvent
    ? h(`button.${kind}`, { ariaLabel: label, title: label, tabIndex: -1 })
    : h(`div.${kind}`, { ariaHidden: "true" }, text);
  if (isEvent) element.onclick = () => app.attempt(app.viewer.setTime({ time }));
  const isInstant = kind === "tick" || kind === "closest";
  element.style.left = percent(isInstant ? peak : from);
  if (!isInstant) element.style.width = percent(to - from);
  return element;
}

/** One pointer scrubs, or with its right button pans. Two fingers pan and zoom. */
function followPointers(track: HTMLElement, move: (move: TimelineMove) => void): void {
  const held = new Map<number, number>();
  const placeOf = ({ clientX }: MouseEvent) =>
    (clientX - track.getBoundingClientRect().left) / track.clientWidth;
  track.onpointerdown = (event) => {
    if (event.button === 0 && event.target instanceof HTMLButtonElement) return;
    track.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
    if (event.button === 0 && held.size === 1) move({ move: "scrub", place: placeOf(event) });
  };
  track.onpointermove = (event) => {
    const [before, place] = [held.get(event.pointerId), placeOf(event)];
    if (before === undefined) return;
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    held.set(event.pointerId, place);
    if (other === undefined)
      move(event.buttons === 1 ? { move: "scrub", place } : { move: "pan", amount: before - place });
    else if (Math.abs(place - other) > 0.02)
      move({ move: "zoom", place: other, amount: Math.abs((before - other) / (place - other)) });
  };
  track.onlostpointercapture = (event) => held.delete(event.pointerId);
  track.oncontextmenu = (event) => event.preventDefault();
  track.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
      move({ move: "pan", amount: (event.deltaX * pixels) / track.clientWidth });
    else move({ move: "zoom", place: placeOf(event), amount: 0.7 ** ((-event.deltaY * pixels) / 100) });
  };
}

function bar(app: App, move: (move: TimelineMove) => void): HTMLElement {
  const marks = h("div.marks");
  const now = h("div.now", { role: "slider", tabIndex: 0, ariaLabel: "Time" });
  const track = h("div.track", {}, marks, now);
  followPointers(track, move);
  now.onkeydown = (event) => {
    const place = Math.min(Math.max(app.viewer.state.present?.place ?? 0, 0), 1);
    const moves: Partial<Record<string, TimelineMove>> = {
      ArrowLeft: { move: "scrub", place: place - KEY_STEP },
      ArrowRight: { move: "scrub", place: place + KEY_STEP },
      ArrowUp: { move: "zoom", place, amount: 0.5 },
      ArrowDown: { move: "zoom", place, amount: 2 },
    };
    const chosen = moves[event.key];
    if (!chosen) return;
    event.preventDefault();
    move(chosen);
  };
  new ResizeObserver(() => {
    if (track.clientWidth)
      app.attempt(app.viewer.setTimelineTicks(Math.floor(track.clientWidth / PIXELS_FOR_A_TICK)));
  }).observe(track);
  app.watch(["timeline"], ({ timeline }) =>
    fill(marks, ...(timeline?.marks ?? []).map((mark) => markElement(app, mark))),
  );
  app.watch(["present", "time"], ({ present, time }) => {
    const place = Math.min(Math.max(present?.place ?? 0, 0), 1);
    now.style.left = percent(place);
    now.classList.toggle("beyond", Math.abs(place - (present?.place ?? 0)) > 1e-6);
    now.ariaValueNow = (place * 100).toFixed(1);
    now.ariaValueText = inWords(time);
  });
  return track;
}

function caption(app: App): HTMLElement {
  const text = h("p.name", { role: "status" });
  app.watch(["timeline", "present"], ({ timeline, present }) => {
    const advice = timeline?.tooLong ? ": zoom the bar in to see all events" : "";
    const words = present?.notice ? sentence(present.notice) : (timeline?.subject?.name ?? "") + advice;
    if (text.textContent !== words) text.title = text.textContent = words;
    text.classList.toggle("notice", Boolean(present?.notice));
  });
  return text;
}

export function timelineBar(app: App): HTMLElement {
  const { viewer } = app;
  const move = mover(app);
  const set = (clock: { time?: string; rate?: number }) =>
    app.attempt(viewer.setTime(clock), "The time cannot be set");
  const speed = select(
    SPEEDS.map(([rate, label]) => [String(rate), label]),
    (rate) => viewer.state.timeRate && set({ rate: Number(rate) }),
  );
  speed.ariaLabel = "Speed";
  const run = iconButton("Run", () => set({ rate: Number(speed.value) }), "play", "Space");
  const stop = iconButton("Stop", () => set({ rate: 0 }), "pause", "Space");
  const clock = textInput("", "2030-06-21T12:00:00Z");
  clock.ariaLabel = "UTC";
  clock.onchange = () => set({ time: clock.value.trim() });
  const showClock = () => (clock.value = `${viewer.state.time.slice(0, 19)}Z`);
  clock.onblur = showClock;
  const controls = h(
    "div.controls",
    {},
    iconButton("Previous event", () => move({ move: "previous" }), "previous", ","),
    run,
    stop,
    iconButton("Next event", () => move({ move: "next" }), "next", "."),
    speed,
    clock,
    button("Now", () => set({ time: new Date().toISOString() })),
    iconButton("Fit the timeline", () => move({ move: "fit" }), "fit"),
    caption(app),
  );
  const timeline = h("section.timeline", { ariaLabel: "Timeline" }, controls, bar(app, move));

  let isMission: boolean | undefined;
  app.watch(["models", "bodies"], (state) => {
    timeline.hidden = !state.bodies.length;
    if (isMission !== hasMission(state)) speed.value = String(hasMission(state) ? 60 : DAY);
    isMission = hasMission(state);
  });
  app.watch(["time"], () => document.activeElement !== clock && showClock());
  app.watch(["timeRate"], ({ timeRate }) => {
    const hadFocus = document.activeElement === run || document.activeElement === stop;
    [run.hidden, stop.hidden] = [timeRate !== 0, timeRate === 0];
    if (hadFocus) (timeRate ? stop : run).focus();
  });
  app.on("timeKey", (key) => {
    if (key === " ") (viewer.state.timeRate ? stop : run).click();
    else move({ move: key === "." ? "next" : "previous" });
  });
  return timeline;
}
