import fc from "fast-check";
import { lineEnd } from "./support.js";

export type Values = Record<string, unknown>;

export interface SavedJson {
  readonly values: Values;
  readonly text: string;
  /** Free of comments and trailing commas. */
  readonly strict: boolean;
}

const awkward = fc.constantFrom("pw", 'a"b\\', "// no comment", "/* } */", "#,", "Grüße 🌻", "$&", "");
const value = fc.oneof(awkward, fc.record({ password: awkward }), fc.array(awkward, { maxLength: 2 }));
const users = fc.dictionary(fc.constantFrom("anna", "ben", "mcptest2", "a/b", "a.b"), value, { maxKeys: 2 });

const values = fc
  .record(
    {
      radicale_users: users,
      ocis_users: users,
      joplin_data_api: users,
      calendar_paths: users,
      user_aliases: fc.constantFrom({}, { web: "anna" }),
      test: fc.constantFrom({}, { token: "theirs" }, { name: "x" }),
      radicale_url: fc.constant("https://real.example"),
      port: fc.constantFrom(8080, null, true),
    },
    { requiredKeys: [] },
  )
  .chain((record) => {
    const entries = Object.entries(record);
    return fc.shuffledSubarray(entries, { minLength: entries.length });
  })
  .map((entries): Values => JSON.parse(JSON.stringify(Object.fromEntries(entries))));

const COMMENTS = ["", "", "", " ", ' /* "x": 1, } */', " // a, b }\n", "\n// c\n", "\n/* d\n e */ ", "\n"];

const style = fc.record({
  indent: fc.constantFrom(undefined, "", "  ", "    ", "\t"),
  lineEnd,
  trailingComma: fc.boolean(),
  comments: fc.oneof(fc.constant([""]), fc.array(fc.constantFrom(...COMMENTS), { minLength: 1 })),
  ending: fc.constantFrom("", "\n", "\n\n"),
});

/** A config.json with real users in it, in the layouts that people and their editors leave. */
export const savedJson: fc.Arbitrary<SavedJson> = fc.tuple(values, style).map(([values, style]) => {
  let gaps = 0;
  const gap = (): string => style.comments[gaps++ % style.comments.length]!;
  const newLine = (depth: number): string =>
    style.indent === undefined ? "" : `\n${style.indent.repeat(depth)}`;
  const print = (value: unknown, depth: number): string => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
    const members = Object.entries(value).map(
      ([key, inner]) =>
        `${gap()}${newLine(depth + 1)}"${key}":${style.indent ? " " : ""}${print(inner, depth + 1)}${gap()}`,
    );
    if (members.length === 0) return `{${gap()}}`;
    return `{${members.join(",")}${style.trailingComma ? `,${gap()}` : ""}${newLine(depth)}}`;
  };
  const text = (gap() + print(values, 0) + style.ending).replaceAll("\n", style.lineEnd);
  return { values, text, strict: !style.trailingComma && !style.comments.join("").includes("/") };
});

/** JSON.parse, after comments and trailing commas are taken out. It shares no code with the editor. */
export function parseLoosely(text: string): Values {
  const keepStrings = (match: string): string => (match.startsWith('"') ? match : "");
  return JSON.parse(
    text
      .replace(/"(?:\\.|[^"\\])*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g, keepStrings)
      .replace(/"(?:\\.|[^"\\])*"|(?<!\{\s*),(?=\s*\})/g, keepStrings),
  );
}
