import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "./support/project.js";

const read = (path: string): string => readFileSync(join(CHECKOUT, path), "utf8");
const proseOf = (page: string): string => read(page).replace(/^ *```.*?^ *```$/gms, "");

function filesIn(folder: string, name: RegExp): string[] {
  const paths = readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: "utf8" });
  return paths.filter((path) => name.test(path)).map((path) => join(folder, path));
}

const MANUAL = filesIn("docs", /\.md$/);
const PAGES = [...readdirSync(CHECKOUT).filter((name) => name.endsWith(".md")), ...MANUAL];

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function relativeLinksOf(page: string): { file: string; anchor?: string }[] {
  return [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test("every relative link leads to a file, and to a heading if it names one", () => {
  const links = PAGES.flatMap((page) => relativeLinksOf(page).map((link) => ({ page, ...link })));
  expect(links.filter(({ anchor }) => anchor)).not.toHaveLength(0);
  const broken = links.filter(
    ({ file, anchor }) => !existsSync(join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = relativeLinksOf("README.md").map(({ file }) => file);
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the troubleshooting page quotes only words that the source has", () => {
  const source = ["core", "project", "provisioners", "sandbox", "checks", "integrations"]
    .flatMap((folder) => filesIn(folder, /\.(ts|py)$/))
    .map(read)
    .join("\n");
  const cells = read("docs/troubleshooting.md").match(/^\| `[^|]*/gm) ?? [];
  const fragments = cells.flatMap((cell) => cell.slice(1).split(/[`…]/)).map((part) => part.trim());
  expect(fragments).toContain("There is no state in");
  expect(fragments.filter((fragment) => !source.includes(fragment))).toEqual([]);
});
