import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Browser, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { withReportFiles } from "../../dist/checks/reports/index.js";
import { faultyReport } from "../check/faulty-report.js";
import { chromiumPath } from "../support/tools.js";
import { watchedPage } from "../support/watched-page.js";

let browser: Browser;
let folder: string;
let page: Page;
/** Errors, blocked content, alerts and any request but that for the page. */
let trouble: string[];

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: await chromiumPath() });
  folder = await mkdtemp(join(tmpdir(), "mcptest-page-"));
}, 600_000);
afterAll(async () => {
  await browser.close();
  await rm(folder, { recursive: true });
});

beforeEach(async () => {
  const html = join(folder, "check.html");
  await withReportFiles({ html }, faultyReport);
  const url = pathToFileURL(html).href;
  ({ page, trouble } = await watchedPage(browser, url));
  await page.goto(url);
});
afterEach(async () => {
  await page.close();
  expect(trouble).toEqual([]);
});

const shownIds = () => page.locator(".check:visible > summary > code").allTextContents();

test("begins with the causes, and shows a reply as text", async () => {
  expect(await page.locator(".cause h3").allTextContents()).toEqual([
    "A read leaves out text.",
    "A reply gives away a password or a token.",
  ]);
  const example = await page.locator(".cause").first().innerText();
  expect(example).toContain('Reply for leek: </pre></script><img src="x" onerror="alert(1)">\n```');
  expect(example).toContain("\\u001b[2J\\u202e");
  expect(example).toMatch(/All of leek[^]*--id notes.read\/leek/);
  expect(await page.locator("#overview").innerText()).toContain("<b>`spare`</b>");
  expect(await page.locator("img").count()).toBe(0);

  const passed = page.locator(".check", { hasText: "notes.read/fine" });
  await passed.locator("summary").click();
  expect(await passed.innerText()).toMatch(/echo \{"item":"fine"\}[^]*Reply for fine/);

  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.locator("html").evaluate((root) => root.scrollWidth)).toBeLessThanOrEqual(375);
});

test("filters by cause, words and status, and keeps the filters in the address", async () => {
  await page.getByRole("link", { name: "3 checks" }).click();
  await expect.poll(shownIds).toEqual(["notes.read/leek", "notes.read/kale", "notes.read/bean"]);
  expect(await page.locator("#chosen").innerText()).toBe("A read leaves out text.");
  await page.getByRole("searchbox").pressSequentially("REPLY kale");
  await page.reload();
  expect(await shownIds()).toEqual(["notes.read/kale"]);
  expect(await page.getByRole("status").innerText()).toBe("1 of 8 checks");

  await page.getByLabel("status").selectOption("unchecked");
  expect(await page.locator("#nothing").isVisible()).toBe(true);
  await page.getByRole("button", { name: "Clear" }).click();
  await expect.poll(shownIds).toHaveLength(8);
  await page.getByLabel("status").selectOption("unchecked");
  expect(await shownIds()).toEqual(["notes.read/one", "notes.read/two"]);
});
