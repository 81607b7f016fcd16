import { escapeXml } from "../../core/support/xml.js";
import { textsOf, type Group } from "../../seeds/content/presentation.js";
import { THEME } from "./theme.js";

/** In inches. */
interface Frame {
  readonly x: number;
  readonly y: number;
  readonly w: number;
  readonly h: number;
}

const GAP = 0.15;
/** Above those that the library gives to a slide's other shapes. */
const FIRST_ID = 1000;

const emu = (inches: number): number => Math.round(inches * 914_400);
const fill = (color: string): string => `<a:solidFill><a:srgbClr val="${color}"/></a:solidFill>`;

function place({ x, y, w, h }: Frame, offset = "off", extent = "ext"): string {
  return `<a:${offset} x="${emu(x)}" y="${emu(y)}"/><a:${extent} cx="${emu(w)}" cy="${emu(h)}"/>`;
}

function box(text: string, frame: Frame, id: number): string {
  return `<p:sp>
    <p:nvSpPr><p:cNvPr id="${id}" name="Box ${id}"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr>
    <p:spPr>
      <a:xfrm>${place(frame)}</a:xfrm><a:prstGeom prst="roundRect"><a:avLst/></a:prstGeom>${fill(THEME.tint)}
    </p:spPr>
    <p:txBody><a:bodyPr anchor="ctr"/><a:p><a:pPr algn="ctr"/>
      <a:r><a:rPr sz="1600">${fill(THEME.ink)}</a:rPr><a:t>${escapeXml(text)}</a:t></a:r>
    </a:p></p:txBody>
  </p:sp>`;
}

/** A group of shapes in PresentationML, which the library cannot write. Its boxes fill the frame. */
export function groupMarkup(outermost: Group, frame: Frame): string {
  const step = (frame.h + GAP) / textsOf(outermost).length;
  let [row, id] = [0, FIRST_ID];
  const rows = (count: number): Frame => ({ ...frame, y: frame.y + row * step, h: count * step - GAP });

  const markupOf = (member: string | Group): string => {
    id++;
    if (typeof member === "string") {
      const markup = box(member, rows(1), id);
      row++;
      return markup;
    }
    const own = rows(textsOf(member).length);
    return `<p:grpSp>
      <p:nvGrpSpPr><p:cNvPr id="${id}" name="Group ${id}"/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
      <p:grpSpPr><a:xfrm>${place(own)}${place(own, "chOff", "chExt")}</a:xfrm></p:grpSpPr>
      ${member.group.map(markupOf).join("")}
    </p:grpSp>`;
  };
  return markupOf(outermost);
}
