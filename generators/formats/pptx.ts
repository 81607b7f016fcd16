import { createRequire } from "node:module";
import type pptxgenjs from "pptxgenjs";
import type { Table } from "../../seeds/content/document.js";
import type { PptxContent, Slide } from "../../seeds/content/presentation.js";
import type { BytesOf } from "../bytes-of.js";
import { normalize, renumber, type Rewrite } from "../parts/ooxml.js";
import { groupMarkup } from "../parts/slide-groups.js";
import { THEME } from "../parts/theme.js";

// Its ES module is not declared as one, and loads only where Node guesses the syntax.
const require = createRequire(import.meta.url);
const Presentation = require("pptxgenjs") as typeof pptxgenjs.default;

type Deck = InstanceType<typeof Presentation>;
type DeckSlide = ReturnType<Deck["addSlide"]>;

const MASTER = "Title, text and exhibit";
/** In inches, on a slide of 10 by 5.625. */
const EXHIBIT = { x: 4.7, y: 1.4, w: 4.8, h: 3.6 };

function defineMaster(deck: Deck): void {
  const title = { x: 0.5, y: 0.35, w: 9, h: 0.8, fontSize: 28, bold: true, color: THEME.accent };
  const body = { x: 0.5, y: 1.4, w: 4, h: 3.6, fontSize: 18, color: THEME.ink };
  deck.defineSlideMaster({
    title: MASTER,
    background: { color: "FFFFFF" },
    objects: [
      { rect: { x: 0, y: 5.425, w: 10, h: 0.2, fill: { color: THEME.accent } } },
      {
        placeholder: {
          options: { name: "title", type: "title", align: "left", valign: "middle", ...title },
          text: "",
        },
      },
      { placeholder: { options: { name: "body", type: "body", valign: "top", ...body }, text: "" } },
    ],
  });
}

function addTable(slide: DeckSlide, { table, total }: Table): void {
  const rows = table.map((cells, row) => {
    const bold = row === 0 || (total === true && row === table.length - 1);
    const fill = { color: bold ? THEME.tint : "FFFFFF" };
    return cells.map((text, column) => ({
      text,
      options: { bold, fill, align: column === 0 ? ("left" as const) : ("right" as const) },
    }));
  });
  slide.addTable(rows, {
    ...EXHIBIT,
    fontSize: 12,
    color: THEME.ink,
    valign: "middle",
    border: { pt: 0.5, color: THEME.rule },
  });
}

async function addExhibit(
  slide: DeckSlide,
  exhibit: NonNullable<Slide["exhibit"]>,
  index: number,
  bytesOf: BytesOf,
): Promise<void> {
  if ("group" in exhibit) {
    slide.addShape("rect", { ...EXHIBIT, objectName: `StandIn${index}` });
  } else if ("table" in exhibit) {
    addTable(slide, exhibit);
  } else if ("chart" in exhibit) {
    // A copy, because the library writes into what it is given.
    slide.addChart("bar", [structuredClone(exhibit.chart)], {
      ...EXHIBIT,
      chartColors: [THEME.accent],
      showTitle: true,
      title: exhibit.chart.name,
      titleFontSize: 14,
      showValue: true,
      valAxisHidden: true,
      valGridLine: { style: "none" },
    });
  } else {
    const { image, alt } = exhibit;
    const data = `image/${image.encoding};base64,${(await bytesOf(image)).toString("base64")}`;
    slide.addImage({ ...EXHIBIT, h: (EXHIBIT.w * image.height) / image.width, data, altText: alt });
  }
}

/** Puts each group in the place of the shape that stood in for it. */
function groups(slides: readonly Slide[]): Rewrite[] {
  return slides.flatMap(({ exhibit }, index) => {
    if (!exhibit || !("group" in exhibit)) return [];
    const standIn = new RegExp(`<p:sp><p:nvSpPr><p:cNvPr id="\\d+" name="StandIn${index}".*?</p:sp>`, "s");
    return (xml: string) => xml.replace(standIn, () => groupMarkup(exhibit, EXHIBIT));
  });
}

function repairs(): Rewrite[] {
  return [
    // Charts are counted across all decks of the process. The folders tell a part's name from a slide's text.
    renumber(
      /(?<=(?:^|Target="\/?|PartName="\/)(?:ppt|\.\.)\/charts\/(?:_rels\/)?)chart\d+\.xml/g,
      (number) => `chart${number}.xml`,
    ),
    renumber(
      /(?<=(?:^ppt|Target="\.\.)\/embeddings\/)Microsoft_Excel_Worksheet\d+/g,
      (number) => `Microsoft_Excel_Worksheet${number}`,
    ),
    // Readers find a slide's title as the placeholder with no index.
    (xml) => xml.replace(/<p:ph\s+idx="\d+"\s+type="title"/g, '<p:ph type="title"'),
    // One master is written, but one for each slide is declared.
    (xml) => xml.replace(/<Override PartName="\/ppt\/slideMasters\/slideMaster(?!1\.)[^>]*>/g, ""),
  ];
}

export async function render(
  { title, author, created, slides }: PptxContent,
  bytesOf: BytesOf,
): Promise<Buffer> {
  const deck = Object.assign(new Presentation(), { title, author, subject: "", company: "" });
  deck.theme = { headFontFace: "Arial", bodyFontFace: "Arial" };
  defineMaster(deck);
  for (const [index, { title, bullets, exhibit, notes }] of slides.entries()) {
    const slide = deck.addSlide({ masterName: MASTER });
    slide.addText(title, { placeholder: "title" });
    slide.addText(
      bullets.map((text) => ({
        text,
        options: { bullet: { indent: 18 }, breakLine: true, paraSpaceAfter: 12 },
      })),
      { placeholder: "body" },
    );
    if (exhibit) await addExhibit(slide, exhibit, index, bytesOf);
    slide.addNotes(notes);
  }
  const file = (await deck.write({ outputType: "uint8array" })) as Uint8Array;
  return normalize(file, created, [...repairs(), ...groups(slides)]);
}
