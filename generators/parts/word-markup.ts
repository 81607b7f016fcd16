import { crc32 } from "node:zlib";
import { escapeXml } from "../../core/support/xml.js";
import type { Change, Metadata, Revised, TextBox, WordBlock } from "../../seeds/content/document.js";
import { THEME } from "./theme.js";

// WordprocessingML in the shapes that Word writes and the library does not.

/** In points. */
const BOX = { width: 340, height: 48 };
const EMU_PER_POINT = 12_700;
const DRAWINGML = "http://schemas.openxmlformats.org/drawingml/2006/main";
const WORD_SHAPE = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape";

const CHANGE_TAGS: Record<Change["change"], string> = {
  inserted: "w:ins",
  deleted: "w:del",
  "moved-here": "w:moveTo",
  "moved-away": "w:moveFrom",
};

function run(text: string, tag = "w:t"): string {
  const lines = text.split("\n").map((line) => `<${tag} xml:space="preserve">${escapeXml(line)}</${tag}>`);
  return `<w:r>${lines.join("<w:br/>")}</w:r>`;
}

function drawing(content: string, id: number): string {
  const size = `cx="${BOX.width * EMU_PER_POINT}" cy="${BOX.height * EMU_PER_POINT}"`;
  return `<w:drawing>
    <wp:anchor distT="0" distB="91440" distL="0" distR="0" simplePos="0" relativeHeight="${id}" behindDoc="0"
        locked="0" layoutInCell="1" allowOverlap="1">
      <wp:simplePos x="0" y="0"/>
      <wp:positionH relativeFrom="column"><wp:align>center</wp:align></wp:positionH>
      <wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV>
      <wp:extent ${size}/><wp:wrapTopAndBottom/><wp:docPr id="${id}" name="Text Box ${id}"/>
      <a:graphic xmlns:a="${DRAWINGML}"><a:graphicData uri="${WORD_SHAPE}"><wps:wsp>
        <wps:cNvSpPr txBox="1"/>
        <wps:spPr>
          <a:xfrm><a:off x="0" y="0"/><a:ext ${size}/></a:xfrm>
          <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
          <a:solidFill><a:srgbClr val="${THEME.tint}"/></a:solidFill>
        </wps:spPr>
        <wps:txbx>${content}</wps:txbx><wps:bodyPr/>
      </wps:wsp></a:graphicData></a:graphic>
    </wp:anchor>
  </w:drawing>`;
}

function vml(content: string, id: number): string {
  return `<w:pict>
    <v:rect id="box${id}" style="width:${BOX.width}pt;height:${BOX.height}pt" fillcolor="#${THEME.tint}" stroked="f">
      <v:textbox>${content}</v:textbox>
    </v:rect>
  </w:pict>`;
}

function textBox({ textBox, markup }: TextBox, id: number): string {
  const content = `<w:txbxContent><w:p>${run(textBox)}</w:p></w:txbxContent>`;
  if (markup === "vml") return vml(content, id);
  const fallback = markup === "drawingml" ? "" : `<mc:Fallback>${vml(content, id)}</mc:Fallback>`;
  return `<mc:AlternateContent><mc:Choice Requires="wps">${drawing(content, id)}</mc:Choice>${fallback}</mc:AlternateContent>`;
}

function revisedRuns({ revised }: Revised, nextId: () => number, { author, created }: Metadata): string {
  const signed = (id: number): string => `w:id="${id}" w:author="${escapeXml(author)}" w:date="${created}"`;
  const runs = revised.map((piece) => {
    if (typeof piece === "string") return run(piece);
    const { change, text } = piece;
    const tag = CHANGE_TAGS[change];
    const marked = `<${tag} ${signed(nextId())}>${run(text, change === "deleted" ? "w:delText" : "w:t")}</${tag}>`;
    if (!change.startsWith("moved")) return marked;
    // The name pairs the two ends of a move.
    const [range, name] = [nextId(), `move${crc32(text.trim())}`];
    return `<${tag}RangeStart ${signed(range)} w:name="${name}"/>${marked}<${tag}RangeEnd w:id="${range}"/>`;
  });
  return runs.join("");
}

/** One element of the body. `nextId` gives numbers that nothing else in the document has. */
export function markupOf(block: WordBlock, nextId: () => number, metadata: Metadata): string {
  if ("textBox" in block) return `<w:p><w:r>${textBox(block, nextId())}</w:r></w:p>`;
  if ("revised" in block) return `<w:p>${revisedRuns(block, nextId, metadata)}</w:p>`;
  return `<w:sdt><w:sdtPr><w:id w:val="${nextId()}"/></w:sdtPr>
    <w:sdtContent><w:p>${run(block.contentControl)}</w:p></w:sdtContent></w:sdt>`;
}
