// The web viewer through its real controls, against the command. The tests share one page, in order.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { command, data, launch, scratch, serve } from "./support.mjs";
import { importSource, pagePath, pageUrl, sharedPage, Visitor, write } from "./viewer-support.mjs";

const MARKUP = "<img src=x onerror=alert(1)></script>";
const millimetres = (metres) => `${(metres * 1000).toFixed(1)} mm`;
const square = (name, x, z) =>
  `o ${name}\nv ${x} 0 ${z}\nv ${x + 1} 0 ${z}\nv ${x + 1} 1 ${z}\nv ${x} 1 ${z}\nf -4 -3 -2 -1\n`;

let browser, user, page, design, scan, verified;

before(async () => {
  const { demoDesign, demoScan } = await importSource("demo/index.ts");
  [design, scan] = await Promise.all(
    [demoDesign(), await demoScan()].map(async (file) => write(file.name, await file.text())),
  );
  browser = await launch();
  const permissions = ["clipboard-read", "clipboard-write"];
  page = await browser.newPage({ viewport: { width: 940, height: 480 }, permissions });
  user = new Visitor(page);
  await user.visit();
});
afterEach(() => assert.deepEqual(user.errors.splice(0), []));
after(() => browser?.close());

/** How many objects of the first model are visible. */
const visibleCount = () =>
  page.evaluate(
    async () => (await viewer.objectFlags(viewer.state.models[0].id)).filter((flags) => flags & 1).length,
  );

async function search(text, found) {
  await page.getByRole("searchbox").fill(text);
  await page.getByText(`${found} found`, { exact: true }).waitFor();
}

/** The share of pixels in which two PNG files differ by more than rounding. */
function differingShare(...paths) {
  return page.evaluate(
    async (files) => {
      const [a, b] = await Promise.all(
        files.map(async (base64) => {
          const image = await createImageBitmap(
            await (await fetch(`data:image/png;base64,${base64}`)).blob(),
          );
          const context = new OffscreenCanvas(image.width, image.height).getContext("2d", {
            willReadFrequently: true,
          });
          context.drawImage(image, 0, 0);
          return context.getImageData(0, 0, image.width, image.height).data;
        }),
      );
      const differs = (at) => [0, 1, 2].some((channel) => Math.abs(a[at + channel] - b[at + channel]) > 8);
      let count = 0;
      for (let at = 0; at < a.length; at += 4) count += differs(at);
      return a.length === b.length ? count / (a.length / 4) : 1;
    },
    paths.map((path) => readFileSync(path, "base64")),
  );
}

test("the page is under 3 MB compressed", () => {
  assert.ok(gzipSync(readFileSync(pagePath)).length <= 3e6);
});

test("coordinates are rounded by their digits", async () => {
  const { coordinate } = await importSource("format.ts");
  const exact = ["250000000000000000003.00105", "-0.00004", "-9.99995", "12"];
  assert.deepEqual(exact.map(coordinate), ["250000000000000000003.0011", "0.0000", "-10.0000", "12.0000"]);
});

test("the first screen opens the demo, which then draws nothing while it rests", async () => {
  await page.getByRole("button", { name: /^Demo building A design/ }).click();
  await user.until(() => viewer.state.models[1]?.visible === false);
  await user.drawCheaply();
  await user.row("Ground floor").waitFor();
  const { frames } = await user.state();
  await user.tool("Look");
  await page.waitForTimeout(300);
  assert.equal((await user.state()).frames, frames);
});

test("search, properties and isolating agree with the command", async () => {
  const columns = command("objects", design, "--where", "class=IfcColumn").objects;
  await search("class=IfcColumn", columns.length);
  await user.click("Isolate");
  await user.state();
  assert.equal(await visibleCount(), columns.length);
  await user.row(columns[0].object).click();
  const panel = await user.tool("Properties");
  assert.equal(await user.figure(panel, "Volume"), `${columns[0].volume.toFixed(4)} m³`);
  assert.equal(await user.figure(panel, "GlobalId"), columns[0].guid);
  await user.click("Deselect");
  await page.getByRole("searchbox").fill("");
  await user.click("Show all");
  await user.button("Show all").waitFor({ state: "hidden" });
});

test("the tree is worked from the keyboard", async () => {
  const all = await visibleCount();
  const upstairs = command("objects", design, "--where", "storey=First floor").objects.filter(
    ({ min }) => min,
  );
  await page.keyboard.press("/");
  for (const key of ["ArrowDown", "Home", "ArrowDown", "ArrowDown", "ArrowDown", "Space"])
    await page.keyboard.press(key);
  await page.getByText(`${upstairs.length} hidden`).waitFor();
  for (const key of ["Space", "ArrowUp", "ArrowRight", "p"]) await page.keyboard.press(key);
  await user.row("Stair").waitFor();
  const { sections, camera } = await user.state();
  assert.equal(await visibleCount(), all);
  assert.equal(Number(sections[0].point[2]), 451.2);
  assert.notEqual(camera.orthoHeight, null);
  await user.click("Remove Section 1", await user.tool("Section"));
  await user.click("Orthographic");
  await user.click("3D view");
});

test("a measurement has the digits of the command, in the scene file that the page saves", async () => {
  const panel = await user.tool("Measure");
  const { size } = await user.state();
  const scene = await user.download(() => user.click("Save scene"));
  const pixels = [0.4, 0.6].map((share) => size.map((length) => Math.floor(length * share)));
  for (const pixel of pixels) await page.mouse.click(...(await user.onPage(pixel)));
  const expected = command(
    "measure",
    scene,
    "--snap",
    ...pixels.flatMap((pixel) => ["--pixel", pixel.join()]),
  );
  await panel.getByText("Distance", { exact: true }).waitFor();
  assert.equal(await panel.locator(".headline strong").innerText(), `${expected.distance.toFixed(4)} m`);
  assert.equal(await user.figure(panel, "Rise"), `${expected.rise.toFixed(4)} m`);
  await user.click("Finish");
  await user.button(`Remove 1. ${expected.distance.toFixed(4)} m`).waitFor();
});

test("sections and the crop box follow their fields and handles", async () => {
  const panel = await user.tool("Section");
  await user.click("Cut Z");
  const place = panel.getByLabel("Section 1 at");
  await place.fill("455.0001");
  await place.press("Enter");
  const { sections, marks, measuring } = await user.state();
  assert.equal(measuring, false);
  assert.equal(Number(sections[0].point[2]).toFixed(6), "455.000100");
  const [x, y] = await user.onPage(marks.handles[0]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y + 8, { steps: 2 });
  await page.mouse.up();
  await user.state();
  assert.ok(Number(await place.inputValue()) < 454.9);

  await panel.getByLabel("Crop to a box").click();
  await panel.getByLabel("Size X").fill("12.5");
  await panel.getByLabel("Size X").press("Enter");
  assert.equal((await user.state()).crop.size[0], 12.5);
});

test("the command draws a saved scene as the screenshot shows it", async () => {
  const panel = await user.tool("Look");
  const plain = join(scratch, "plain.png");
  copyFileSync(await user.download(() => user.click("Screenshot")), plain);
  await panel.getByLabel("Colour by").selectOption("material");
  await panel.getByLabel("Background").selectOption("White");
  await panel.getByLabel("Point colour").selectOption("Height");
  await panel.getByLabel("Point size").fill("3");
  const { style } = await user.state();
  assert.deepEqual([style.pointColors, style.pointSize], ["height", 3]);
  const shot = await user.download(() => user.click("Screenshot"));
  const drawn = join(scratch, "drawn.png");
  command("render", await user.download(() => user.click("Save scene")), "-o", drawn);
  assert.ok((await differingShare(shot, drawn)) < 0.02); // the two adapters differ at edges
  assert.ok((await differingShare(plain, drawn)) > 0.5);
});

test("a saved view and a link each bring the view back", async () => {
  const essence = async () => {
    const { camera, sections, crop, style, models } = await user.state();
    const shown = models.map(({ name, visible }) => [name, visible]);
    return { camera, sections, crop, style, shown, visible: await visibleCount() };
  };
  await user.click("Show or hide", user.row("Stair"));
  const saved = await essence();
  const panel = await user.tool("Views");
  await panel.getByLabel("Name of the view").fill(MARKUP);
  await user.click("Save view");
  await user.click("Copy link", panel);
  await page.getByText("Link copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await user.button(MARKUP).waitFor();

  await user.click("Top view");
  await user.click("Show all");
  assert.notDeepEqual(await essence(), saved);
  await user.click(MARKUP);
  await page.getByText("1 hidden").waitFor();
  assert.deepEqual(await essence(), saved);

  await user.command("Close all");
  await page.evaluate((address) => void (location.href = address), link);
  await user.until(() => viewer.state.models.some(({ overlay }) => overlay));
  assert.deepEqual(await essence(), saved);
  await user.tool("Views");
  await user.button(MARKUP).waitFor(); // the browser has kept it
  await user.click("Show all");
  await page.evaluate(() => Promise.all([viewer.setSections([]), viewer.setCrop(null)]));
});

test("the heat map has the figures of the command, and is undone", async () => {
  const before = [(await user.state()).models, await visibleCount()];
  const panel = await user.tool("Deviation");
  await panel.getByLabel("Tolerance").fill("10 mm");
  await user.click("Compute heat map");
  const expected = command("deviate", scan, design, "--tolerance", "10mm", "--max-distance", "0.3");
  assert.equal(await user.figure(panel, "RMS"), millimetres(expected.rms));
  assert.equal(await user.figure(panel, "95 % are within"), millimetres(expected.p95_abs));
  await panel.getByText(`of ${expected.count.toLocaleString("en")} points within 10.0 mm`).waitFor();
  await user.button(`${expected.objects_failed} Fail`).waitFor();
  assert.match(
    readFileSync(await user.download(() => user.click("Save report")), "utf8"),
    /Deviation report/,
  );
  await user.click("Clear");
  assert.deepEqual([(await user.state()).models, await visibleCount()], before);
});

test("verify lists the demo's five faults, and goes to one", async () => {
  const panel = await user.tool("Verify");
  await user.click("Verify elements");
  verified = command("verify", scan, "--reference", design);
  await panel.getByText("5 findings").waitFor();
  const names = await panel.getByRole("option").locator(".name").allInnerTexts();
  assert.deepEqual(names, ["Column 1.3", "Column 2.6", "Wall 1.5", "Column 2.3", "Column 1.2"]);
  await panel.getByRole("option", { name: "Wall 1.5" }).click();
  const { shift } = verified.elements.find(({ object }) => object === "Wall 1.5");
  assert.ok(Math.abs(shift[0] - 0.09) < 0.001);
  assert.equal((await user.figure(panel, "Shift")).split(",")[0], (shift[0] * 1000).toFixed(1));
  assert.equal((await user.state()).models.at(-1).name, "as built");
  await user.click("Clear");
  assert.notEqual((await user.state()).models.at(-1).name, "as built");
});

test("a bad file and a lost device are explained, and cost nothing", async () => {
  const { models } = await user.state();
  await user.open(write("broken.ifc", "not a model"));
  assert.match(
    await page.getByRole("alert").first().innerText(),
    /broken.ifc could not be opened[^]*ISO-10303-21/,
  );
  await user.click("Dismiss");
  await page.evaluate(() => viewer.loseDevice());
  await page.getByText(/The GPU failed.*all that was loaded is kept/).waitFor();
  await user.until(() => viewer.state.adapter);
  assert.deepEqual((await user.state()).models, models);
  await user.click("Dismiss");
});

test("a dropped file that lacks an option asks for it", async () => {
  await user.command("Close all");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["1,1200000.5,2600000.25,450,peg\n2,1200001,2600001,451,peg\n"], "pegs.csv"));
    return transfer;
  });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await user.click("Give the columns…");
  await page.getByRole("textbox", { name: "Columns" }).fill("PNEZD");
  await page.keyboard.press("Enter");
  await user.row("pegs").first().waitFor();
  const { models } = await page.evaluate(() => viewer.info());
  assert.deepEqual(models[0].points.min.map(Number), [2600000.25, 1200000.5, 450]);
});

test("a drawn boundary has its volume, and contours come and go", async () => {
  // A pyramid on 12 m by 12 m and 3 m high holds 144 m³. Its corners are clicked, and snap.
  const corners = "v 0 0 0\nv 12 0 0\nv 12 12 0\nv 0 12 0\nv 6 6 3\n";
  await user.command("Close all");
  await user.open(write("pile.obj", `${corners}f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n`));
  await user.row("pile").first().waitFor();
  const panel = await user.tool("Volume and contours");
  await page.evaluate(() =>
    viewer.setCamera({ eye: ["6", "6", "50"], target: ["6", "6", "0"], up: [0, 1, 0], orthoHeight: 24 }),
  );
  await user.click("Draw boundary");
  const [width, height] = (await user.state()).size;
  const reach = height / 4 - 2;
  for (const [x, y] of [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ])
    await page.mouse.click(...(await user.onPage([width / 2 + x * reach, height / 2 + y * reach])));
  await user.until(() => viewer.state.measurement?.points.length === 4);
  await user.click("Volume", panel);
  await panel.getByText("Above the base").waitFor();
  assert.equal(parseFloat(await panel.locator(".headline strong").innerText()), 144);

  const hasContours = (wanted) => viewer.state.models.some(({ name }) => name === "contours") === wanted;
  await user.click("Show", panel);
  await user.until(hasContours, true);
  await user.click("Clear", panel);
  await user.until(hasContours, false);
  await user.tool("Scene");
});

test("a tree of 200,000 objects has elements only for the rows in sight", async () => {
  await user.command("Close all");
  const objects = Array.from({ length: 200_000 }, (_, index) => `o part ${index}\nf 1 2 3\n`);
  const many = write("many.obj", `v 0 0 0\nv 1 0 0\nv 0 1 0\n${objects.join("")}o ${MARKUP}\nf 1 2 3\n`);
  // It is hidden, since a software adapter takes very long to draw that many.
  await user.open(
    many,
    write("many.json", '{"vernier": 1, "models": [{"path": "many.obj", "visible": false}]}'),
  );
  await user.row("part 0").waitFor();
  await page.getByRole("tree").press("End");
  await user.row(MARKUP).waitFor();
  assert.ok((await page.getByRole("treeitem").count()) < 40);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await search("PART 19999", 11);
});

test("the solar system's clock is set, runs and stops", async () => {
  await user.command("Close all");
  await page.getByRole("button", { name: /^Solar system Planets/ }).click();
  const panel = page.getByRole("region", { name: "Timeline" });
  await panel.getByLabel("UTC").fill("2030-06-21T12:00:00Z");
  await panel.getByLabel("UTC").press("Enter");
  await user.until(() => viewer.state.time.startsWith("2030-06-21"));
  assert.equal(await user.button("Verify").count(), 0);
  await user.click("Run");
  await user.until(() => viewer.state.time > "2030-06-21T13");
  await user.click("Stop");
  await user.click("Mars");
  const { timeRate, frame } = await user.state();
  assert.equal(timeRate, 0);
  assert.match(frame, /Mars/);
});

test("none of that asked any server for anything", () => assert.deepEqual(user.requests, []));

test("an address is opened, and a link to another site asks first", async (t) => {
  await user.command("Close all");
  const copc = join(data, "las/autzen_small.copc.laz");
  const name = existsSync(copc) ? "site.copc.laz" : "site.obj";
  write(name, existsSync(copc) ? readFileSync(copc) : square("site", 0, 0));
  if (!existsSync(copc)) t.diagnostic(`there is no ${copc}, so the file is an OBJ`);
  const server = await serve(scratch);
  t.after(server.close);
  await user.click("Open an address");
  await page.getByRole("textbox", { name: "Address" }).fill(server.url + name);
  await page.keyboard.press("Enter");
  await user.until(() => viewer.state.models.length === 1);
  await user.click("Copy link");
  await page.getByText("Link copied", { exact: true }).waitFor();
  await user.command("Close all");
  await page.evaluate(async () => void (location.href = await navigator.clipboard.readText()));
  await page
    .getByRole("dialog")
    .getByText(server.url + name)
    .waitFor();
  assert.equal((await user.state()).models.length, 0);
  await user.click("Open");
  await user.until(() => viewer.state.models.length === 1);
});

test("a shared page shows its findings on a phone", async () => {
  const phone = {
    viewport: { width: 360, height: 640 },
    deviceScaleFactor: 1.5,
    isMobile: true,
    hasTouch: true,
  };
  const reader = new Visitor(await browser.newPage(phone));
  const packed = gzipSync(readFileSync(design));
  const scene = {
    vernier: 1,
    models: [{ path: "design.ifc" }],
    style: { msaa: 1, edges: false, ambient_occlusion: false },
  };
  const files = [
    { name: "view.json", element: "scene" },
    { name: "design.ifc", element: ["head", "tail"], gzip: true },
  ];
  const manifest = { title: MARKUP, scene: "view.json", files, verification: verified };
  const embedded = {
    scene: Buffer.from(JSON.stringify(scene)),
    head: packed.subarray(0, 100),
    tail: packed.subarray(100),
  };
  await reader.visit(sharedPage("shared.html", manifest, embedded));
  assert.equal(await reader.page.title(), `${MARKUP} – Vernier`);
  const panel = await reader.tool("Verify");
  await panel.getByRole("option", { name: "Column 1.3" }).tap();
  await reader.page.getByRole("group", { name: "Selection" }).getByText("Column 1.3").waitFor();
  assert.equal((await reader.state()).size[0], 540);
  assert.equal(await reader.page.evaluate(() => document.documentElement.scrollWidth), 360);

  await reader.visit(
    sharedPage("cut.html", manifest, { scene: embedded.scene, head: embedded.head }) + "#view=cut",
  );
  await reader.page.getByText("design.ifc is absent or cut short").waitFor();
  await reader.page.getByText("The link cannot be followed").waitFor();
  assert.deepEqual([reader.errors, reader.requests], [[], []]);
  await reader.page.close();
});

test("without WebGPU the page says what to do", async () => {
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.goto("about:blank");
  await page.goto(pageUrl);
  assert.match(await page.getByRole("alert").innerText(), /offers no WebGPU[^]*Update the browser/);
});
