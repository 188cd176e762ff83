import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PAGE_URL, settled } from "../tools/browser";
import { downloaded, enter, oddly, press, row, script, values, visit, write } from "./harness";

/** Millions of different sums, each to be worked out. */
const RUNAWAY = `param n = 3000
fn cell(a, b) = chance(d(a) * d(b) % 7 == a % 7)
sum(each(1..n, a => sum(each(1..n, b => cell(a, b))))) > 0`;

test("a typed script gives its odds, in each view", async (t) => {
  const page = await visit(t, PAGE_URL, { offline: true });
  await page.locator(".cm-content").press("ControlOrMeta+A");
  await page.keyboard.type("max(d6, d6)");
  // The higher of two dice is at most k in k² of 36 rolls.
  for (const [view, figure] of [
    ["Chance", "19.44%"],
    ["At least", "75.00%"],
    ["At most", "44.44%"],
  ]) {
    await page.getByLabel("View", { exact: true }).selectOption({ label: view });
    assert.deepEqual(await row(page, "4"), [figure]);
  }
  await page.getByLabel("Fractions").check();
  assert.deepEqual(await row(page, "4"), ["4/9"]);
  await page.getByLabel("View", { exact: true }).selectOption("summary");
  await settled(page);
  assert.match((await page.locator(".oddly-output").textContent()) ?? "", /161\/36/);
});

test("downloads are what the command line writes", async (t) => {
  const page = await visit(t);
  await write(page, "2d6");
  for (const format of ["svg", "csv"]) {
    const path = await downloaded(page, `Download as ${format.toUpperCase()}`);
    assert.ok(path.endsWith(`script.${format}`));
    assert.equal(readFileSync(path, "utf8"), oddly(["-e", "2d6", "--format", format]));
  }
});

test("Roll plays once, and Show odds goes back", async (t) => {
  const page = await visit(t);
  await write(page, "d4 + 100");
  await press(page, "Roll");
  assert.match((await values(page)).join(), /^10[1-4]$/);
  await press(page, "Show odds");
  assert.ok((await row(page, "101")).includes("25.00%"));
});

test("an error is marked in place, with its help, after text of any script", async (t) => {
  const page = await visit(t);
  await write(page, '# 🎲 é\ndie strength = 3d6\nshow "🎲": strenght + 1');
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "strenght");
  assert.match(await page.locator("#problem").innerText(), /line 3.*strength/s);
  assert.deepEqual(await page.locator(".token-die").allTextContents(), ["3d6"]);
  assert.deepEqual(await page.locator(".token-keyword").allTextContents(), ["die", "show"]);
  await press(page, "Show me where");
  await page.keyboard.press("ControlOrMeta+Delete");
  await page.keyboard.insertText("mean(strength)");
  await page.locator("#problem").waitFor({ state: "hidden" });
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
});

test("completion offers built-in functions and the script's own names", async (t) => {
  const page = await visit(t);
  await write(page, "die high_roll = d20\n");
  await page.keyboard.type("high");
  await page.locator(".cm-completionLabel").first().waitFor();
  assert.deepEqual((await page.locator(".cm-completionLabel").allTextContents()).sort(), [
    "high_roll",
    "highest",
  ]);
});

test("each kind of parameter has an input that changes the results", async (t) => {
  const page = await visit(t);
  await write(
    page,
    `param armour = 15 in 10..20
param weapon = "axe" in ["axe", "bow"]
param die damage = d6
param raging = false
armour; weapon == "bow"; 2 * mean(damage); raging`,
  );
  assert.deepEqual(await values(page), ["15", "false", "7", "false"]);
  await page.getByRole("slider").press("ArrowRight");
  await page.getByLabel("weapon", { exact: true }).selectOption({ label: "bow" });
  await page.getByLabel("damage", { exact: true }).fill("2d8");
  await page.getByLabel("raging", { exact: true }).selectOption("true");
  assert.deepEqual(await values(page), ["16", "true", "18", "true"]);

  await page.getByLabel("armour", { exact: true }).fill("25");
  await settled(page);
  assert.match(await page.locator("#problem").innerText(), /armour/);
  await press(page, "Reset armour");
  assert.deepEqual(await values(page), ["15", "true", "18", "true"]);

  await write(page, "1 + 1");
  assert.deepEqual(await values(page), ["2"]);
  assert.ok(await page.locator("#parameters").isHidden());
});

test("a runaway script shows progress and can be stopped", async (t) => {
  const page = await visit(t);
  await enter(page, RUNAWAY);
  await page.getByText(/Working: \d+ s/).waitFor();
  await press(page, "Stop");
  assert.match(await page.locator("#problem").innerText(), /Stopped/);
  assert.equal(await script(page), RUNAWAY);
  await press(page, "Run again");
  await page.getByText(/Working: \d+ s/).waitFor();
  await page.getByLabel("n", { exact: true }).fill("1");
  assert.deepEqual(await values(page), ["true"]);
});

// `abs` keeps the recursion from being run as a loop.
const countTo = (n: number): string =>
  `fn up(n) = if n == 0 { 0 } else { 1 + abs(up(n - 1)) }\nup(${n})`;

test("recursion goes far deeper than one of the browser's stacks", async (t) => {
  const page = await visit(t);
  await write(page, `${countTo(30000)} == 30000`);
  assert.deepEqual(await values(page), ["true"]);
});

test("in a browser with one stack, a worker that dies of recursion costs no text", async (t) => {
  const page = await visit(t);
  await page.addInitScript(`{
    const Original = Blob;
    window.Blob = function (parts, options) {
      const isWorker = options?.type === "text/javascript";
      return new Original(isWorker ? ["delete WebAssembly.promising;", ...parts] : parts, options);
    };
  }`);
  await page.reload();
  await settled(page);
  await write(page, countTo(30000));
  assert.match(await page.locator("#problem").innerText(), /more deeply than a browser allows/);
  assert.equal(await script(page), countTo(30000));
  await write(page, countTo(60));
  assert.deepEqual(await values(page), ["60"]);
});

test("every example in the menu runs", async (t) => {
  const page = await visit(t);
  const examples = page.locator("#examples button");
  await press(page, "Examples");
  const count = await examples.count();
  assert.notEqual(count, 0);
  for (let index = 0; index < count; index++) {
    await examples.nth(index).click();
    await settled(page);
    assert.ok(await page.locator("#problem").isHidden(), await page.locator("#away").innerText());
    assert.notEqual(await page.locator(".oddly-output").count(), 0);
    await press(page, "Examples");
  }
});

test("the reference is reached and searched by keyboard", async (t) => {
  const page = await visit(t);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.type("pair_off(a");
  assert.match(await page.locator("#entries dt").first().innerText(), /^pair_off\(/);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await page.locator(".cm-content").press("Tab");
  assert.equal(await page.locator("#answers :focus").count(), 1);
});

test("on a phone, nothing is wider than the screen", async (t) => {
  const page = await visit(t, PAGE_URL, {
    viewport: { width: 360, height: 740 },
    colorScheme: "dark",
  });
  assert.notEqual(await page.locator("#results svg:visible").count(), 0);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
});
