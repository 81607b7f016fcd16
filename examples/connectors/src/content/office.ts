import { posix } from "node:path";
import { elementsIn, parseXml, textIn, type XmlNode } from "../xml.js";

const OFFICE = "application/vnd.openxmlformats-officedocument";

/** By media type. Each loads its library on first use. */
export const OFFICE_READERS: Partial<Record<string, (bytes: Buffer) => Promise<string>>> = {
  [`${OFFICE}.wordprocessingml.document`]: readDocument,
  [`${OFFICE}.spreadsheetml.sheet`]: readWorkbook,
  [`${OFFICE}.presentationml.presentation`]: readPresentation,
};

async function readDocument(buffer: Buffer): Promise<string> {
  const { default: mammoth } = await import("mammoth");
  return (await mammoth.extractRawText({ buffer })).value;
}

async function readWorkbook(bytes: Buffer): Promise<string> {
  const { default: readSheets } = await import("read-excel-file/node");
  const shown = (cell: unknown): string => (cell instanceof Date ? cell.toISOString() : String(cell ?? ""));
  return (await readSheets(bytes))
    .map(({ sheet, data }) => [`# ${sheet}`, ...data.map((row) => row.map(shown).join("\t"))].join("\n"))
    .join("\n\n");
}

async function readPresentation(bytes: Buffer): Promise<string> {
  const { default: JSZip } = await import("jszip");
  const zip = await JSZip.loadAsync(bytes);
  const part = async (path: string): Promise<XmlNode> =>
    parseXml((await zip.file(path)?.async("string")) ?? "");
  const linksOf = async (path: string): Promise<{ id?: string; type?: string; path: string }[]> => {
    const { dir, base } = posix.parse(path);
    return elementsIn(await part(`${dir}/_rels/${base}.rels`), "Relationship").map(({ attribs }) => ({
      id: attribs.Id,
      type: attribs.Type,
      path: posix.resolve("/", dir, attribs.Target ?? "").slice(1),
    }));
  };
  const paragraphsOf = async (path: string): Promise<string[]> =>
    elementsIn(await part(path), "p").map((paragraph) => textIn(paragraph, "t"));

  const slides = await linksOf("ppt/presentation.xml");
  const lines: string[] = [];
  for (const [index, { attribs }] of elementsIn(await part("ppt/presentation.xml"), "sldId").entries()) {
    const slide = slides.find(({ id }) => id === attribs["r:id"]);
    if (!slide) continue;
    lines.push(`# Slide ${index + 1}`, ...(await paragraphsOf(slide.path)));
    const notes = (await linksOf(slide.path)).find(({ type }) => type?.endsWith("/notesSlide"));
    if (notes) lines.push("## Notes", ...(await paragraphsOf(notes.path)));
  }
  return lines.filter(Boolean).join("\n");
}
