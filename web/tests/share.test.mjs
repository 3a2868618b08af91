// What `vernier share` writes, opened as its reader would: a page from disk, and a site from a server.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { command, launch, scratch, serve } from "./support.mjs";

const browser = await launch();
after(() => browser.close());

const HOSTILE = `</script><!--<img/src=x/onerror="window.hacked=1">`;
const SIZE = [64, 48];

function write(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** A level grid of points, 2 cm apart, as plain LAS 1.2. Only an EPSG code gives its unit. */
function writeGrid(name, side, epsg, offset) {
  const [keysAt, pointsAt] = [227 + 54, 227 + 54 + 24];
  const bytes = Buffer.alloc(pointsAt + 20 * side * side);
  bytes.write("LASF");
  bytes.set([1, 2], 24);
  bytes.writeUInt16LE(227, 94);
  bytes.writeUInt32LE(pointsAt, 96);
  bytes.writeUInt32LE(1, 100);
  bytes.writeUInt16LE(20, 105);
  bytes.writeUInt32LE(side * side, 107);
  [0.001, 0.001, 0.001, ...offset].forEach((value, i) => bytes.writeDoubleLE(value, 131 + 8 * i));
  bytes.write("LASF_Projection", 229);
  bytes.writeUInt16LE(34735, 245);
  bytes.writeUInt16LE(24, 247);
  [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, epsg].forEach((key, i) => bytes.writeUInt16LE(key, keysAt + 2 * i));
  for (let i = 0; i < side * side; i++) {
    const record = [(i % side) * 20, Math.floor(i / side) * 20, (i * 7919) % 13];
    record.forEach((value, axis) => bytes.writeInt32LE(value, pointsAt + 20 * i + 4 * axis));
    bytes.writeUInt16LE(Math.imul(i, i * 2654435761) >>> 16, pointsAt + 20 * i + 12);
  }
  return write(name, bytes);
}

const slab = write(
  "slab.obj",
  `o ${HOSTILE}\nv 2600000 1200000 0\nv 2600002 1200000 0\nv 2600002 1200002 0.001\nv 2600000 1200002 0\nf 1 2 3\nf 1 3 4\n`,
);

function share(output, ...args) {
  return command("share", ...args, "-o", `${scratch}/${output}`).outputs[0];
}

/** `memory` is a budget for clouds, in place of the page's own. */
async function open(url, { memory, ...context } = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 400 }, ...context });
  page.setDefaultTimeout(20_000);
  if (memory)
    await page.addInitScript((memory) => {
      const create = document.createElement.bind(document);
      document.createElement = (tag) => {
        const element = create(tag);
        if (tag === "vernier-viewer") element.setAttribute("memory", memory);
        return element;
      };
    }, memory);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  await page.evaluate(async (size) => {
    window.viewer = await window.vernier;
    await viewer.resize(...size);
  }, SIZE);
  return { page, requests };
}

const openFile = (path) => open(pathToFileURL(path).href, { offline: true });
const pickIn = (page, pixel) => page.evaluate((pixel) => viewer.pick({ pixel }), pixel);
const pixelFlags = (pixels) => pixels.flatMap((pixel) => ["--pixel", pixel.join()]);

test("a page opens offline, and picks as the command does in two coordinate systems", async () => {
  const cloud = writeGrid("old.las", 50, 21781, [600002, 200000, 0]);
  const scene = write(
    "two.json",
    JSON.stringify({
      vernier: 1,
      models: [{ path: slab, crs: "EPSG:2056" }, { path: cloud }],
      measurements: [
        [
          [2600000, 1200000, 0],
          [2600002, 1200000, 0],
        ],
      ],
    }),
  );
  const view = ["--view", "top", "--size", SIZE.join("x"), "--point-size", "3"];
  const file = share("two.html", scene, ...view);
  assert.ok(!readFileSync(file, "utf8").includes(scratch));
  const { page, requests } = await openFile(file);
  const pixels = [22, 28, 43, 45].map((x) => [x, 29]);
  const expected = command("pick", scene, ...view, ...pixelFlags(pixels)).picks;
  assert.deepEqual([...new Set(expected.map(({ object }) => object))], [HOSTILE, "old"]);
  const { picks, warnings } = await pickIn(page, pixels);
  assert.deepEqual(picks, expected);
  assert.deepEqual(warnings, []);
  assert.equal(await page.evaluate(() => viewer.state.models.filter(({ overlay }) => overlay).length), 1);
  assert.deepEqual(
    requests.filter((url) => !/^(blob|data):/.test(url)),
    [pathToFileURL(file).href],
  );
  await page.close();
});

test("a heat map and findings are listed, with their names as text", async () => {
  const scan = writeGrid("scan.las", 100, 2056, [2600000, 1200000, 0.05]);
  for (const [kind, figure] of [
    ["--deviation", /56\.\d mm|55\.\d mm/],
    ["--verify", /1 finding/],
  ]) {
    const { page } = await openFile(share("result.html", scan, slab, kind));
    await page.getByText(figure).first().waitFor({ state: "attached" });
    await page.getByText(HOSTILE).first().waitFor({ state: "attached" });
    assert.equal(await page.evaluate(() => window.hacked), undefined);
    await page.close();
  }
});

test("a site streams its cloud, and no bad range passes for the whole", async (t) => {
  const cloud = writeGrid("feet.las", 500, 2264, [2000000, 700000, 0]);
  const view = ["--view", "top", "--size", SIZE.join("x")];
  share("site/", cloud, ...view);
  const pixels = [[30, 20]];
  const expected = command("pick", join(scratch, "site/scene.json"), "--memory", "1MB", ...pixelFlags(pixels))
    .picks[0].position;

  const faults = {
    fails: (response) => response.writeHead(503).end(),
    "cuts short": (response) => response.writeHead(206).end("short"),
    ignores: (response) => response.end(readFileSync(join(scratch, "site/feet.copc.laz"))),
  };
  /** Opens the site from a server that answers the range requests that `choose` picks a fault for. */
  async function visit(choose, check, site = "site") {
    let ranges = 0;
    const server = await serve(join(scratch, site), (request, response) => {
      const fault = request.headers.range && choose(ranges++);
      if (fault) fault(response);
      return Boolean(fault);
    });
    try {
      const { page } = await open(server.url, { memory: 1e6 });
      await check(page, () => ranges);
      await page.close();
    } finally {
      server.close();
    }
  }
  const picksRight = async (page) =>
    assert.deepEqual((await pickIn(page, pixels)).picks[0].position, expected);

  await t.test("a range that goes wrong once is asked for again", () =>
    visit(
      (count) => [null, faults.fails, null, faults["cuts short"], null, faults.ignores][count],
      async (page, ranges) => {
        await picksRight(page);
        assert.ok(ranges() > 6);
      },
    ),
  );
  // This one opens with its back to the cloud, so that it has read no detail when the server fails.
  share("averted/", cloud, "--eye", "0,0,100", "--target", "0,1,200");
  let isDown = false;
  await t.test("a view whose ranges stay short is named, and is not complete", () =>
    visit(
      () => isDown && faults["cuts short"],
      async (page) => {
        assert.equal(await page.evaluate(() => viewer.state.models[0].streamedPoints), 500 * 500);
        isDown = true;
        await page.evaluate(() =>
          Promise.all([
            viewer.setStyle({ fullDetail: true }),
            viewer.goTo({ model: viewer.state.models[0].id }),
          ]),
        );
        await page.waitForFunction(() => viewer.state.detail === "failed");
        await page
          .getByText(/sent 5 bytes for a range/)
          .first()
          .waitFor();
      },
      "averted",
    ),
  );
  await t.test("a server without ranges is named, and the cloud comes whole", () =>
    visit(
      () => faults.ignores,
      async (page) => {
        await page
          .getByText(/ignores range requests/)
          .first()
          .waitFor({ state: "attached" });
        await picksRight(page);
      },
    ),
  );
});
