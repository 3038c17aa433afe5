// Opens a report from disk in Chromium, uses it as a person would, and prints what happened as JSON.
"use strict";

const { chromium } = require("playwright-core");
const { pathToFileURL } = require("node:url");

async function browse(executablePath, report) {
  const browser = await chromium.launch({ executablePath, chromiumSandbox: false });
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const seen = { errors: [], requests: [] };
  page.on("console", (message) => seen.errors.push(message.text()));
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("dialog", (dialog) => seen.errors.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("requestfailed", (request) => seen.errors.push(`failed: ${request.url()}`));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || seen.requests.push(request.url()));

  const began = performance.now();
  await page.goto(pathToFileURL(report).href);
  await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
  seen.millis_to_open = Math.round(performance.now() - began);
  seen.heading = await page.locator("h1").innerText();
  seen.text = await page.locator("main").textContent();
  seen.scripts = await page.locator("script").count();
  seen.marks = await page.locator(".shot i").count();

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.click("#theme");
  seen.has_dark_theme = (await background()) !== light;

  await page.locator(".screen").first().focus();
  await page.keyboard.press("Enter");
  seen.detail = await page.locator("#detail").innerText();
  await page.keyboard.press("Escape");

  await page.setViewportSize({ width: 360, height: 500 });
  seen.fits_a_phone = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  const map = page.locator("#viewport");
  await map.scrollIntoViewIfNeeded();
  await map.evaluate((viewport) => viewport.scrollTo(0, 0));
  const box = await map.boundingBox();
  await page.mouse.move(box.x + 150, box.y + 250);
  await page.mouse.down();
  await page.mouse.move(box.x + 100, box.y + 150, { steps: 4 });
  await page.mouse.up();
  seen.pans = await map.evaluate((viewport) => viewport.scrollTop > 0 && !document.querySelector("dialog").open);

  await browser.close();
  return seen;
}

browse(...process.argv.slice(2)).then((seen) => console.log(JSON.stringify(seen)));
