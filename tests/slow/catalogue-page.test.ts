import { copyFile, mkdir, stat } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { chromium, type Browser, type Page } from "playwright-core";
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import type { Item } from "../../dist/index.js";
import { ALL_OFF, CHECKOUT, Project } from "../support/project.js";
import { chromiumPath } from "../support/tools.js";
import { watchedPage } from "../support/watched-page.js";

let browser: Browser;
let page: Page;
/** Errors, blocked content, alerts and any request but that for the page. */
let trouble: string[];

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: await chromiumPath() });
}, 600_000);
afterAll(() => browser.close());
afterEach(async () => {
  await page.close();
  expect(trouble).toEqual([]);
});

/** Opens a copy of the page with no fixture beside it. */
async function open(project: Project, state: Record<string, string> = {}): Promise<void> {
  await mkdir(project.path("alone"), { recursive: true });
  await copyFile(project.path("output/index.html"), project.path("alone/index.html"));
  const url = pathToFileURL(project.path("alone/index.html")).href;
  ({ page, trouble } = await watchedPage(browser, url));
  await page.goto(`${url}#${new URLSearchParams(state)}`);
}

const shownIds = () => page.locator(".card h2").allTextContents();
const card = (id: string) =>
  page.locator(".card", { has: page.getByRole("button", { name: id, exact: true }) });
const details = () => page.getByRole("dialog");
const pictureWidth = (id: string) =>
  card(id)
    .locator("img")
    .evaluate((image) => image.decode().then(() => image.naturalWidth));

describe("with our presets", () => {
  let project: Project;
  let items: readonly Item[];

  beforeAll(async () => {
    project = await Project.create({ ...ALL_OFF, presets: ["base", "quirks"] });
    await project.must("generate");
    items = (await project.open()).manifest.items;
  });
  afterAll(() => project.remove());

  test("every item has a card with a preview, and pictures and scans have a thumbnail", async () => {
    await open(project);
    const more = page.locator("#more");
    while (await more.isVisible()) await more.dispatchEvent("click");
    expect(await shownIds()).toEqual(items.map(({ id }) => id));
    const blank = await page
      .locator(".card:not(:has(img))")
      .evaluateAll((cards) => cards.filter((one) => !one.firstChild.innerText).map((one) => one.innerText));
    expect(blank).toEqual([]);
    const pictures = items.filter(({ preset, expect }) => preset === "base" && expect.type === "image");
    expect(pictures).toHaveLength(7);
    for (const id of [...pictures.map(({ id }) => id), "scanned-pdf"])
      expect(await pictureWidth(id)).toBeGreaterThan(200);
    expect(await card("csv-data").locator("td").first().textContent()).toBe("datum");
    expect(await card("joerg-mueller").locator(".round").textContent()).toBe("JM");
    expect((await card("invoice-mail").locator(".heading").boundingBox())?.height).toBeGreaterThan(10);
  });

  test("filters narrow the cards together, and the address keeps them", async () => {
    await open(project);
    await page.getByLabel("Preset").selectOption("base");
    await page.getByLabel("Kind").selectOption("task");
    expect(await shownIds()).toEqual(["open-task", "started-task", "done-task", "undated-task"]);
    await page.getByRole("searchbox").fill("COMPLETED task");
    await page.reload();
    expect(await shownIds()).toEqual(["done-task"]);
    expect(await page.getByRole("status").textContent()).toBe(`1 of ${items.length} items`);
    await page.getByRole("button", { name: "Clear" }).click();
    const { quirk } = items.find(({ report }) => report)!;
    await page.getByLabel("Quirk").selectOption(quirk!);
    expect(await shownIds()).toEqual(items.filter((item) => item.quirk === quirk).map(({ id }) => id));
  });

  test("an item shows its report, why it is a file, and its expected answer", async () => {
    const item = items.find(({ report, deliveredAsFile }) => report && deliveredAsFile)!;
    await open(project, { item: item.id });
    expect(await details().getByRole("link", { name: item.report }).getAttribute("href")).toBe(item.report);
    expect(await details().textContent()).toContain(item.deliveredAsFile);
    expect(await details().locator(".expected").textContent()).toContain(`type${item.expect.type}`);
  });

  test("the keyboard alone finds, opens and closes an item", async () => {
    await open(project, { preset: "base" });
    await page.keyboard.press("/");
    await page.keyboard.type("-task");
    for (const key of ["ArrowDown", "ArrowRight", "Tab", "Enter"]) await page.keyboard.press(key);
    expect(await details().locator("h2").textContent()).toBe("done-task");
    await page.keyboard.press("Escape");
    expect(await details().count()).toBe(0);
    expect(await page.locator(":focus").textContent()).toBe("done-task");
  });

  const title = () => details().locator("h2").textContent();
  const scrollTop = () => page.evaluate("scrollY");
  const cellsOf = (row: number) => details().locator(".expected tr").nth(row).locator("td").allTextContents();

  test("Back closes an item, and neither that nor a reload loses the place in the list", async () => {
    await open(project);
    await page.locator("#more").dispatchEvent("click");
    const { id } = items[80]!;
    await card(id).click();
    const top = await scrollTop();
    expect(top).toBeGreaterThan(2000);
    await page.goBack();
    await details().waitFor({ state: "hidden" });
    await page.reload();
    expect(await scrollTop()).toBe(top);
    await page.goForward();
    expect(await title()).toBe(id);
    await page.getByRole("button", { name: "Close" }).click();
    await page.waitForURL(/#$/);
    expect(await scrollTop()).toBe(top);
  });

  test("an unknown item or preset in the address is named", async () => {
    await open(project, { preset: "lage", item: "nothing" });
    expect(await page.getByRole("alert").locator("p").allTextContents()).toEqual([
      'This page has no preset "lage".',
      'This page has no item "nothing".',
    ]);
  });

  test.for([
    ["csv-data", 0, "datum"],
    ["word-document", 1, "Februar"],
  ] as const)("the table of %s is shown as one", async ([item, row, first]) => {
    await open(project, { item });
    expect(await cellsOf(row)).toEqual(expect.arrayContaining([first, expect.not.stringMatching(first)]));
  });

  test("a shortened text keeps its emoji whole, and its end", async () => {
    await open(project, { item: "text-late-non-ascii" });
    const { text } = items.find(({ id }) => id === "text-late-non-ascii")!.expect as { text: string };
    expect(await details().locator(".expected").textContent()).toContain(text.slice(-100));
    for (const item of ["emoji-at-snippet-cut", "emoji-at-snippet-cut-shifted"]) {
      await page.goto(page.url().replace(/#.*/, `#item=${item}`));
      await details().getByRole("heading", { name: item, exact: true }).waitFor();
      expect(await details().evaluate((node) => node.textContent.isWellFormed())).toBe(true);
    }
  });

  test("an item's id in its backend, its tags and its state are shown and found", async () => {
    await open(project);
    const notes = items.filter((item) => item.kind === "note");
    const [tagged, todo] = [notes.find(({ tags }) => tags.length > 0)!, notes.find(({ todo }) => todo?.due)!];
    const task = items.find(({ id }) => id === "open-task") as typeof todo;
    for (const [{ id }, ...facts] of [
      [tagged, tagged.uid, tagged.tags[0]!.title],
      [todo, todo.uid, todo.todo!.due!],
      [task, task.uid, "open"],
    ] as const) {
      await page.getByRole("searchbox").fill(facts.join(" "));
      expect(await shownIds()).toEqual([id]);
      await card(id).click();
      for (const fact of facts) expect(await details().locator("dl").first().textContent()).toContain(fact);
      await page.keyboard.press("Escape");
      await page.waitForURL((url) => !url.hash.includes("item="));
    }
  });

  test("a search in ordinary words gives first what is meant", async () => {
    await open(project);
    const firstFor = async (words: string) => {
      await page.getByRole("searchbox").fill(words);
      const [id] = await shownIds();
      return items.find((item) => item.id === id);
    };
    expect(await firstFor("scanned invoice")).toMatchObject({ id: "scanned-pdf" });
    expect(await firstFor("ocr")).toHaveProperty("expect.ocrText");
    expect(await firstFor("edge")).toMatchObject({ edge: true });
    expect(await firstFor("recurring event")).toHaveProperty("expect.occurrences.1");
    await firstFor("daylight");
    expect(await shownIds()).toContain("series-crosses-dst");
  });

  test("marked items have a filter, and each filter's counts follow the others", async () => {
    await open(project, { mark: "marked", kind: "task" });
    const tasks = items.filter(({ kind, marker }) => kind === "task" && marker);
    expect(await shownIds()).toEqual(tasks.map(({ id }) => id));
    const inBase = tasks.filter(({ preset }) => preset === "base").length;
    expect(await page.getByLabel("Preset").locator("option").allTextContents()).toEqual([
      "Any preset",
      `base (${inBase})`,
      `quirks (${tasks.length - inBase})`,
    ]);
  });

  test("a quirk says what a right client does, shows its source, and links to its fixture and twins", async () => {
    expect(items.filter(({ quirk, rightClient }) => quirk && !rightClient)).toEqual([]);
    await open(project, { item: "attachment-in-related" });
    expect(await details().locator(".right").textContent()).toMatch(/^A right client lists each PDF/);
    expect(await details().locator(".source").textContent()).toContain("Content-Type: multipart/related");
    const fixture = "fixtures/mail/attachment-in-related.eml";
    expect(await details().getByRole("link", { name: fixture }).getAttribute("href")).toBe(fixture);
    await details().getByRole("link", { name: "attached-offer" }).click();
    expect(await title()).toBe("attached-offer");
    await page.goBack();
    await details().getByRole("heading", { name: "attachment-in-related" }).waitFor();
  });

  test("occurrences are also given in the event's own zone", async () => {
    await open(project, { item: "series-crosses-american-dst" });
    expect(await cellsOf(0)).toEqual(["start", "end", "in America/New_York"]);
    expect(await cellsOf(1)).toEqual([
      "2026-12-09T14:00:00Z",
      "2026-12-09T14:30:00Z",
      "2026-12-09 09:00 to 09:30",
    ]);
  });

  test("a double click or a selection leaves the item open, and a click beside it closes it", async () => {
    await open(project);
    await page
      .locator(".card")
      .first()
      .dblclick({ position: { x: 5, y: 5 } });
    await details().locator(".about").hover();
    await page.mouse.down();
    await page.mouse.move(2, 2);
    await page.mouse.up();
    expect(await details().count()).toBe(1);
    await page.mouse.click(2, 2);
    expect(await details().count()).toBe(0);
  });

  test("on a phone, Close stays in view and the list stands still", async () => {
    await open(project, { item: "folded-long-text" });
    await page.setViewportSize({ width: 375, height: 600 });
    for (const x of [180, 3]) {
      await page.mouse.move(x, 300);
      for (let turn = 0; turn < 3; turn++) await page.mouse.wheel(0, 3000);
    }
    await expect.poll(() => details().evaluate((node) => node.scrollTop)).toBeGreaterThan(300);
    expect((await page.getByRole("button", { name: "Close" }).boundingBox())!.y).toBeGreaterThan(0);
    expect(await scrollTop()).toBe(0);
  });

  test("the keyboard's focus never lies under the header", async () => {
    await open(project);
    await page.setViewportSize({ width: 760, height: 700 });
    await page.locator(".open").nth(20).focus();
    const header = (await page.locator("body > header").boundingBox())!;
    for (let step = 0; step < 12; step++) {
      await page.keyboard.press("Shift+Tab");
      expect((await page.locator(".card:focus-within").boundingBox())!.y).toBeGreaterThanOrEqual(
        header.height,
      );
    }
  });

  test("it follows the system into the dark", async () => {
    await open(project);
    const brightness = async (colorScheme: "light" | "dark") => {
      await page.emulateMedia({ colorScheme });
      return (await sharp(await page.screenshot()).stats()).channels[0]!.mean;
    };
    expect(await brightness("light")).toBeGreaterThan(200);
    expect(await brightness("dark")).toBeLessThan(60);
  });
});

test("a user's text stays text, and nothing in a user's file runs", async () => {
  const markup = `</script><!--<script><img src=x onerror="alert(1)">$&`;
  const name = `<img src=x onerror=alert(2)>"'#?\u202e.txt`;
  await using project = await Project.create({ ...ALL_OFF, include: "mine", seeds: "seeds.mjs" });
  const photo = sharp({ create: { width: 3000, height: 2000, channels: 3, background: "teal" } });
  const files = {
    [name]: markup,
    "active.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(3)">
      <script>alert(4)</script><image href="beside.png"/></svg>`,
    "broken.svg": "<svg",
    "broken.png": Buffer.from("89504e470d0a1a0a00ff", "hex"),
    "page.html": "<script>alert(5)</script>",
    "photo.jpg": await photo.jpeg().toBuffer(),
  };
  for (const [path, content] of Object.entries(files)) await project.write(`mine/files/${path}`, content);
  await project.write(
    "seeds.mjs",
    `import { file, text } from "${pathToFileURL(CHECKOUT)}/dist/seeds/public.js";
    const [markup, content] = [${JSON.stringify(markup)}, text("")];
    export default [{ ...file("own", "own.txt", { about: markup, content }), quirk: markup, report: "javascript:alert(6)" }];`,
  );
  await project.must("generate");
  await open(project, { preset: "include" });

  const shownName = `files/${name.replace("\u202e", "\\u202e")}`;
  expect(await card(shownName).locator("pre").textContent()).toBe(markup);
  expect(await pictureWidth("files/active.svg")).toBe(9);
  expect(await pictureWidth("files/photo.jpg")).toBe(560);
  expect(await card("files/broken.png").locator("pre").textContent()).toContain("89 50 4e 47");
  await card("files/broken.svg").getByText("cannot show").waitFor();
  const linksOf = async (id: string) => {
    await card(id).click();
    const links = await details()
      .locator("a")
      .evaluateAll((all) => all.map((link) => decodeURIComponent(link.pathname)));
    await page.keyboard.press("Escape");
    return links;
  };
  expect(await linksOf(shownName)).toEqual([project.path("alone/fixtures/files", name)]);
  for (const id of ["files/active.svg", "files/page.html"]) expect(await linksOf(id)).toEqual([]);

  await page.getByLabel("Preset").selectOption("own");
  await page.getByLabel("Quirk").selectOption(markup);
  expect(await card("own").locator(".about").textContent()).toBe(markup);
  expect(await card("own").locator("a").count()).toBe(0);
  expect(await linksOf("own")).toEqual([project.path("alone/fixtures/files/own.txt")]);

  // Should markup ever get in, the policy is the second guard.
  await expect(page.locator("main").evaluate((main) => (main.innerHTML = "<b>"))).rejects.toThrow(
    "TrustedHTML",
  );
  await expect.poll(() => trouble.splice(0)).toEqual([expect.stringContaining("TrustedHTML")]);
});

test("past its limit the page leaves out filler and says so, keeps the landmarks, and draws few cards", async () => {
  await using project = await Project.create(
    { ...ALL_OFF, presets: ["large"], scale: 1.3 },
    { generated: false },
  );
  await project.must("generate");
  const { size } = (await project.open()).manifest;
  expect((await stat(project.path("output/index.html"))).size).toBeLessThan(15e6);
  await open(project);
  expect(await page.getByRole("status").textContent()).toBe("20,000 items");
  expect(await page.locator(".notice").textContent()).toContain(`leaves out ${size - 20_000} filler items`);
  expect((await shownIds()).length).toBeLessThan(100);
  await page.locator("#more").scrollIntoViewIfNeeded();
  await page.locator(".card").nth(60).waitFor();
  await page.getByRole("searchbox").fill("Fernzielfalke");
  expect(await shownIds()).toEqual(["large-latest-event"]);
});

test("the page of an account with no preset and no item opens", async () => {
  await using project = await Project.create({ ...ALL_OFF, mail: {}, presets: [] }, { generated: false });
  await project.must("generate");
  await open(project);
  expect(await page.locator("#summary").textContent()).toContain("no preset");
  expect(await shownIds()).toEqual([]);
});
