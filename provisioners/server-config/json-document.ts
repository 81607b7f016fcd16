import {
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { McptestError } from "../../core/support/errors.js";
import { lineAt, lineEndOf } from "../../core/support/text-file.js";
import { appendMember, indentAt, removeMember, type Braces } from "./members.js";

export type Path = readonly string[];

const DEEPEST = 64;

/** A JSON object, perhaps with comments and trailing commas, in which an edit touches only its own bytes. */
export class JsonDocument {
  private root: Node;

  /** @param name The file's path, for errors. */
  constructor(
    public text: string,
    private readonly name: string,
  ) {
    this.root = this.parse();
  }

  get(path: Path): unknown {
    const node = this.find(path);
    // The parser's objects have no prototype, which makes them unequal to any other.
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** Makes the objects above it where they are missing. */
  set(path: Path, value: unknown): void {
    const existing = this.find(path);
    if (existing) {
      const indent = this.spansLines(existing)
        ? indentAt(this.text, existing.parent?.offset ?? 0)
        : undefined;
      const end = existing.offset + existing.length;
      return this.update(
        this.text.slice(0, existing.offset) + this.render(value, indent) + this.text.slice(end),
      );
    }
    const [key = "", above] = [path.at(-1), path.slice(0, -1)];
    const parent = this.find(above);
    if (!parent) return this.set(above, { [key]: value });
    const neighbour = parent.children?.at(-1);
    const spread = parent === this.root || !neighbour || this.spansLines(neighbour);
    const member = (indent: string | undefined): string =>
      `${JSON.stringify(key)}: ${this.render(value, spread ? indent : undefined)}`;
    this.update(appendMember(this.text, bracesOf(parent), this.indentStep, member));
  }

  remove(path: Path): void {
    const property = this.find(path)?.parent;
    if (!property?.parent) return;
    const braces = bracesOf(property.parent);
    const member = braces.members.find(({ start }) => start === property.offset);
    if (member) this.update(removeMember(this.text, braces, member));
  }

  /** Whether the path holds an object with neither a member nor somebody's comment in it. */
  isEmpty(path: Path): boolean {
    const node = this.find(path);
    return node !== undefined && /^\{\s*\}$/.test(this.text.slice(node.offset, node.offset + node.length));
  }

  private find(path: Path): Node | undefined {
    if (path.length === 0) return this.root;
    const parent = this.find(path.slice(0, -1));
    if (!parent) return undefined;
    if (parent.type !== "object") this.fail(parent.offset, `"${path.at(-2) ?? ""}" must be an object`);
    const [property, duplicate] = (parent.children ?? []).filter(
      (node) => node.children?.[0]?.value === path.at(-1),
    );
    if (duplicate) this.fail(duplicate.offset, `"${path.join(".")}" is there twice`);
    return property?.children?.[1];
  }

  private render(value: unknown, indent: string | undefined): string {
    if (indent === undefined)
      return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ", " : ""));
    return JSON.stringify(value, null, this.indentStep).replaceAll("\n", lineEndOf(this.text) + indent);
  }

  private get indentStep(): string {
    return indentAt(this.text, this.root.children?.[0]?.offset ?? 0) || "  ";
  }

  private spansLines(node: Node): boolean {
    return /[\r\n]/.test(this.text.slice(node.offset, node.offset + node.length));
  }

  private update(text: string): void {
    this.text = text;
    this.root = this.parse();
  }

  private parse(): Node {
    if (this.text.trim() === "") this.fail(0, "it is empty, and must hold at least {}");
    let depth = 0;
    const enter = (offset: number): void => {
      if (++depth > DEEPEST) this.fail(offset, `it is nested deeper than the limit of ${DEEPEST}`);
    };
    const leave = (): void => {
      depth--;
    };
    visit(this.text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });

    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (first) {
      const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
      this.fail(first.offset, `this is not JSON (${problem.toLowerCase()})`);
    }
    return root?.type === "object" ? root : this.fail(0, "it must hold one JSON object");
  }

  private fail(offset: number, problem: string): never {
    throw new McptestError(
      "config",
      `${this.name}, line ${lineAt(this.text, offset)}: ${problem}.`,
      "Correct the file. mcptest has left it as it is.",
    );
  }
}

function bracesOf({ offset, length, children = [] }: Node): Braces {
  return {
    inside: { start: offset + 1, end: offset + length - 1 },
    members: children.map((child) => ({ start: child.offset, end: child.offset + child.length })),
  };
}
