// Times the page's slicer on every frame of `trailer`, beside a step of the block.

import { statSync } from "node:fs";
import { join } from "node:path";
import { choron, folder, launch, open } from "./browser.js";

choron("render", "trailer", "-o", "trailer.html");
const block = JSON.parse(choron("run", "twisting-block", "--steps", 200, "--threads", 1, "--json"))
  .step_ms.median;
const browser = await launch();
const { page } = await open(browser, "trailer.html");
const times = await page.evaluate(() =>
  window.choron.recording.frames.map(({ time }) => {
    window.choron.seek(time);
    const start = performance.now();
    window.choron.slice();
    return performance.now() - start;
  }),
);
await browser.close();

times.sort((a, b) => a - b);
console.log(`page         ${(statSync(join(folder, "trailer.html")).size / 1e6).toFixed(1)} MB`);
console.log(`block step   ${block.toFixed(2)} ms`);
for (const [name, part] of [
  ["median slice", 0.5],
  ["99th centile", 0.99],
]) {
  const ms = times[Math.floor(part * times.length)];
  console.log(`${name} ${ms.toFixed(2)} ms, ${(ms / block).toFixed(2)} block steps`);
}
