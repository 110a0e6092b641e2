// Runs the program, and opens its pages in headless Chromium. $CHORON and $CHROMIUM name the two.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = resolve(process.env.CHORON ?? "build/choron");

export const folder = mkdtempSync(join(tmpdir(), "choron-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const choron = (...words) =>
  execFileSync(program, words.map(String), { cwd: folder, encoding: "utf8" });

export const launch = (...flags) =>
  chromium.launch({
    executablePath:
      process.env.CHROMIUM ??
      execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", ...flags],
  });

/** Playwright's own way evaluates a string, which the page's policy forbids. */
export async function until(page, condition) {
  for (let tries = 0; !(await page.evaluate(condition)); ++tries) {
    if (tries === 1200) throw new Error(`It never became true: ${condition}`);
    await page.waitForTimeout(100);
  }
}

/** The page starts paused. `faults` gathers its errors, dialogs and requests. */
export async function open(browser, file, options = {}) {
  const page = await browser.newPage({
    reducedMotion: "reduce",
    viewport: { width: 640, height: 480 },
    ...options,
  });
  const url = pathToFileURL(join(folder, file)).href;
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("console", (message) => {
    if (message.type() === "error" || /INVALID_/.test(message.text())) faults.push(message.text());
  });
  await page.goto(url);
  await until(page, () => "choron" in window || document.getElementById("problem").textContent);
  return { page, faults };
}
