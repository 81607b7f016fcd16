import type { Field } from "../../seeds/content/document.js";
import { inStandardFont } from "./pdf-file.js";
import { THEME } from "./theme.js";

const LINE_HEIGHT = 20;

/** An AcroForm. Its fields have no stored appearance, so their values are nowhere in the pages' text. */
export class Form {
  readonly #parents = new Map<string, PDFKit.PDFKitReference>();
  #started = false;

  constructor(private readonly pdf: PDFKit.PDFDocument) {}

  /** Puts the field below its label, which is printed already. */
  add({ field, value, choices }: Field): void {
    const { pdf } = this;
    [value, ...(choices ?? [])].forEach(inStandardFont);
    pdf.moveDown(0.3);
    // Viewers draw the value themselves, and an embedded font has only the letters that the pages use.
    pdf.font("Helvetica");
    if (!this.#started) pdf.initForm();
    this.#started = true;
    const { x, y, page } = pdf;
    const lines = value.split("\n").length;
    const box = [x, y, page.width - page.margins.right - x, lines * LINE_HEIGHT] as const;
    const [name, parent] = this.#place(field);
    const options = { value, parent, fontSize: 11, backgroundColor: `#${THEME.tint}` };
    if (choices) pdf.formCombo(name, ...box, { ...options, select: [...choices] });
    else pdf.formText(name, ...box, { ...options, multiline: lines > 1 });
    pdf.y += lines * LINE_HEIGHT;
  }

  /** The last part of a full name, and the field that the parts before it name. */
  #place(fullName: string): [string, PDFKit.PDFKitReference | undefined] {
    const dot = fullName.lastIndexOf(".");
    if (dot < 0) return [fullName, undefined];
    const above = fullName.slice(0, dot);
    if (!this.#parents.has(above)) {
      const [name, parent] = this.#place(above);
      this.#parents.set(above, this.pdf.formField(name, { parent }));
    }
    return [fullName.slice(dot + 1), this.#parents.get(above)];
  }
}
