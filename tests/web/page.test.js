import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choron, folder, launch, open, until } from "./browser.js";

const NAME = "</script><img src=x onerror=alert(1)>";
const CAPTION = `100%s of %n {} "quotes" 'and' \\back\\slashes <b>$&</b> café, ψ, “so”`;

writeFileSync(
  join(folder, "a.toml"),
  `[view]
camera = { eye = [0.5, 2, 4], target = [0, 0.4, 0] }
[[body]]
name = ${JSON.stringify(NAME)}
shape = { type = "ball", radius = 0.5, elements = 2000 }
position = [0, 0.52, 0, 0]
[[body]]
kind = "rigid"
shape = { type = "box", size = [0.5, 0.4, 0.6, 0.7] }
position = [1.3, 0.5, 0, 0]
spin = { xw = 1 }
[[event]]
step = 20
cut = { normal = [1, 0.2, 0.1, 0.3], offset = 0.1, part = 0.6 }
[[shot]]
to = 1
[[shot]]
duration = 2
overlay = "labels"
caption = ${JSON.stringify(CAPTION)}
keyframe = [{ time = 0 }, { time = 2, offset = 0.4 }]
`,
);
choron("run", "a.toml", "--steps", 60, "--record", "a.chrec");
choron("render", "a.chrec", "-o", "a.html");

const sliceOf = (...words) =>
  JSON.parse(choron("slice", "a.chrec", "--json", ...words)).slice.volume;
const volumeOf = (page) => page.evaluate(() => window.choron.volume());
const pictureOf = (page) => page.locator("main").screenshot();
const assertNear = (found, wanted) =>
  assert.ok(wanted > 0.01 && Math.abs(found / wanted - 1) < 0.01, `${found} is not ${wanted}`);

function inPage(name, file, options, body) {
  test(name, async () => {
    const browser = await launch();
    try {
      const { page, faults } = await open(browser, file, options);
      assert.equal(await page.textContent("#problem"), "");
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await browser.close();
    }
  });
}

inPage(
  "its slices have the program's volumes, before and after a cut",
  "a.html",
  {},
  async (page) => {
    let seed = 23;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
    for (let plane = 0; plane < 5; ++plane) {
      const normal = [random(), random(), random(), random()];
      const offset = (0.5 * normal[1]) / Math.hypot(...normal) + 0.4 * random();
      for (const step of [10, 50]) {
        await page.evaluate(
          ([time, ...slice]) => {
            window.choron.seek(time);
            window.choron.setSlice(...slice);
          },
          [step / 60, normal, offset],
        );
        assertNear(
          await volumeOf(page),
          sliceOf("--steps", step, `--normal=${normal}`, `--offset=${offset}`),
        );
      }
    }
  },
);

inPage(
  "it follows the author's shots, and a drag, keys and sliders steer",
  "a.html",
  { viewport: { width: 1280, height: 720 } },
  async (page) => {
    await page.locator("#time").fill("2");
    const authors = await volumeOf(page);
    assertNear(authors, sliceOf("--offset", 0.2));
    const first = await pictureOf(page);
    await page.mouse.move(500, 300);
    await page.mouse.down();
    await page.mouse.move(600, 330);
    await page.mouse.up();
    assert.notDeepEqual(await pictureOf(page), first);
    assertNear(await volumeOf(page), authors);

    for (const steer of [
      () => page.keyboard.press("e"),
      ...["xw", "yw", "zw"].map((id) => () => page.locator(`#${id}`).fill("40")),
    ]) {
      await steer();
      assert.ok(Math.abs((await volumeOf(page)) / authors - 1) > 0.01);
      await page.keyboard.press("v");
    }
    assert.deepEqual(await pictureOf(page), first);

    await page.click("#play");
    await until(page, () => document.getElementById("clock").textContent === "3.0 s");
  },
);

inPage(
  "on a phone, one finger orbits and two turn through w",
  "a.html",
  { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true },
  async (page) => {
    const session = await page.context().newCDPSession(page);
    const swipe = async (...heights) => {
      const at = (x) => heights.map((y, id) => ({ x, y, id }));
      for (const [type, touchPoints] of [
        ["touchStart", at(60)],
        ["touchMove", at(120)],
        ["touchMove", at(260)],
        ["touchEnd", []],
      ])
        await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    const [first, volume] = [await pictureOf(page), await volumeOf(page)];
    await swipe(300);
    assert.notDeepEqual(await pictureOf(page), first);
    assertNear(await volumeOf(page), volume);
    await swipe(250, 400);
    await until(page, () => document.getElementById("xw").valueAsNumber > 10);
    await page.tap("#home");
    assert.deepEqual(await pictureOf(page), first);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
);

inPage("names and captions stay text", "a.html", {}, async (page) => {
  const drawn = await page.evaluate(async () => {
    const words = [];
    window.choron.overlay.pen.fillText = (text) => words.push(text);
    window.choron.seek(1.5);
    await new Promise((done) => requestAnimationFrame(done));
    return words;
  });
  assert.ok(drawn.includes(NAME));
  assert.equal(await page.textContent("#caption"), CAPTION);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.ok(!readFileSync(join(folder, "a.html"), "utf8").includes("onerror"));
});

test("without WebGL it says so", async () => {
  const browser = await launch("--disable-3d-apis");
  try {
    const { page, faults } = await open(browser, "a.html");
    assert.match(await page.innerText("#problem"), /needs WebGL 2/);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
});

choron("render", "trailer", "-o", "trailer.html");
inPage("the trailer's page is at most 10 MB", "trailer.html", {}, async (page) => {
  assert.ok(statSync(join(folder, "trailer.html")).size <= 10e6);
  assert.equal(await page.evaluate(() => window.choron.recording.frames.length), 301);
});
