// Missions in the web viewer: dropped files, the timeline, following, and kernels that `share` has
// sampled. The tests share one page, in order.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, command, data, launch, root, scratch } from "./support.mjs";
import { Visitor, write } from "./viewer-support.mjs";

const seeds = join(root, "tests/fuzz/seeds");
const apart = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const forwardOf = ({ eye, target }) => target.map((value, axis) => (value - eye[axis]) / apart(eye, target));

let browser, user, page;

before(async () => {
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 940, height: 480 } });
  user = new Visitor(page);
});
afterEach(() => assert.deepEqual(user.errors.splice(0), []));
after(() => browser?.close());

/** A tiny view makes the sky's frames quick. */
async function visit(url) {
  await user.visit(url);
  await page.evaluate(() => viewer.resize(48, 32));
}

async function drop(path) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [basename(path), [...readFileSync(path)]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function assertLocated(name, from, time, inputs) {
  const { json } = await page.evaluate((options) => viewer.run("locate", options), { name, from, time });
  const { states } = command("locate", name, ...inputs, "--from", from, "--time", time);
  assert.ok(apart(json.states[0].position, states[0].position) < 1);
}

test("dropped elements play, a satellite is found and followed, and a mark gives its time", async () => {
  await visit();
  await drop(join(seeds, "tle.tle"));
  await user.until(() => viewer.state.frame === "Earth");
  await drop(join(seeds, "omm.omm"));
  await user.until(() => viewer.state.models.length === 4);
  await page.getByLabel("UTC", { exact: true }).fill("2006-06-25T20:00:00Z");
  await page.getByLabel("Find a body").fill("6251");
  await page.keyboard.press("Enter");
  await user.until(() => viewer.state.frame === "DELTA 1 DEB");
  const { camera, timeline } = await user.state();

  const span = ["--start", timeline.from, "--stop", timeline.to];
  const { events } = command("events", "6251", join(seeds, "tle.tle"), "--find", "eclipse", ...span);
  const marks = page.getByRole("button", { name: /^Eclipsed by Earth/ });
  assert.equal(await marks.count(), events.length);
  await marks.nth(2).click({ position: { x: 2, y: 2 } });
  const { time } = await user.state();
  assert.ok(Math.abs(Date.parse(time) - Date.parse(events[2].time)) < 100);
  const distance = await user.figure(page.getByRole("region", { name: "Bodies" }), "Distance");
  assert.ok(Math.abs(parseFloat(distance.replace(",", "")) - events[2].distance / 1000) < 0.1);

  await user.click("Run");
  await user.until((time) => viewer.state.time > time, time);
  await user.click("Stop");
  assert.deepEqual((await user.state()).camera, camera);
});

test("elements in JSON join the scene", async () => {
  await drop(join(seeds, "omm.json"));
  await user.until(() => viewer.state.models.some(({ path }) => path === "omm.json"));
  const { models } = await user.state();
  assert.deepEqual(
    models.flatMap(({ path }) => path ?? []),
    ["tle.tle", "solar-system", "omm.omm", "omm.json"],
  );
});

test("the bar zooms and scrubs, and says where an OEM ends", async () => {
  await user.command("Close all");
  await drop(join(seeds, "oem.oem"));
  await user.until(() => viewer.state.frame);
  const [{ end }] = command("info", join(seeds, "oem.oem")).coverage.slice(-1);
  const length = ({ timeline }) => Date.parse(timeline.to) - Date.parse(timeline.from);
  const fitted = length(await user.state());
  const box = await page.locator(".track").boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + 32);
  await page.mouse.wheel(0, 100);
  await user.until(() => viewer.state.timeline.marks.find(({ kind }) => kind === "covered").from > 0.1);
  assert.ok(Math.abs(length(await user.state()) * 0.7 - fitted) < 5);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 2, box.y + 32, { steps: 3 });
  await page.mouse.up();
  await page.getByRole("region", { name: "Timeline" }).getByText("is outside its coverage").waitFor();
  assert.equal((await user.state()).time, end);
});

test("a dropped kernel is told to go through share", async () => {
  await drop(join(seeds, "kernel.tpc"));
  await page.getByText("vernier share KERNEL").waitFor();
});

test("a shared page moves a craft, and looks through its camera, as the kernels do", async () => {
  for (const name of readdirSync(seeds).filter((name) => /^(kernel|dsk)\./.test(name)))
    copyFileSync(join(seeds, name), join(scratch, name));
  execFileSync(join(build, "write_kernels"), ["250"], { cwd: scratch });
  const craft = [{ name: "Probe", instruments: [{ name: "PROBE_ROUND" }] }];
  const scene = write(
    "toy.json",
    JSON.stringify({ vernier: 1, solar_system: true, models: [{ path: "kernel.tm" }], craft }),
  );
  const time = "2025-05-08T18:25:07.300Z";
  const view = ["--time", time, "--size", "8x8"];
  await visit(pathToFileURL(command("share", scene, ...view, "-o", `${scratch}/toy.html`).outputs[0]).href);
  await assertLocated("-905", "Earth", time, [scene]);
  const { timeline } = await user.state();
  assert.equal(timeline.marks.filter(({ kind }) => kind === "attitude").length, 2);

  await page.getByLabel("Look through PROBE_ROUND").click();
  await user.until(() => viewer.state.timeline.through);
  await page.evaluate(() => viewer.run("view", { frame: "Probe", through: "PROBE_ROUND" }));
  const saved = join(scratch, "through.json");
  const through = ["--frame", "Probe", "--through", "PROBE_ROUND"];
  command("render", scene, ...view, ...through, "-o", `${scratch}/through.png`, "--save", saved);
  const expected = forwardOf(JSON.parse(readFileSync(saved, "utf8")).camera);
  assert.ok(apart(forwardOf((await user.state()).camera), expected) < (0.001 * Math.PI) / 180);
});

const cassini = ["130212AP_SK_13043_13058.bsp", "130220AP_SE_13043_13073.bsp"].map((name) =>
  join(data, "sky/missions", name),
);

test("Cassini's page marks its fly-by of Titan", { skip: !existsSync(cassini[0]) }, async () => {
  await visit(pathToFileURL(command("share", ...cassini, "-o", `${scratch}/cassini.html`).outputs[0]).href);
  await page.getByRole("button", { name: /^Closest to Titan/ }).click();
  const { time } = await user.state();
  assert.ok(Math.abs(Date.parse(time) - Date.parse("2013-02-17T01:56:34.833Z")) <= 10);
  await assertLocated("Cassini", "Titan", time, cassini);
});
