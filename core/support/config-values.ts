// The kinds of value that the sections of the config share.
import { z } from "zod";

export const text = z.string().regex(/^[^\0]+$/, "must not be empty");
export const path = text.regex(/^(?!~[^/])/, "may begin with ~/ but not with ~user");
export const name = z
  .string()
  .regex(
    /^[A-Za-z][\w.-]{0,63}$/,
    "must begin with a letter and hold at most 64 letters, digits, dots, - and _",
  );

/** A number, or the text that a `${VAR}` gives. */
export function numberFrom(least: number, most: number, whole: boolean): z.ZodType<number> {
  const error = `must be a ${whole ? "whole " : ""}number from ${least} to ${most}`;
  const number = (whole ? z.int() : z.number()).min(least, error).max(most, error);
  return z.union(
    [
      number,
      z
        .string()
        .regex(/^\d+(\.\d+)?$/, error)
        .transform(Number)
        .pipe(number),
    ],
    { error },
  );
}

/** True or false, or the text that a `${VAR}` gives. */
export const flag = z.union([z.boolean(), z.enum(["true", "false"]).transform((word) => word === "true")], {
  error: "must be true or false",
});

export const command = z.union([text, z.array(text).min(1, "must not be empty")], {
  error: "must be a program, or a list of a program and its arguments",
});

export type Rule = readonly [key: string, relation: "needs" | "excludes", other: string];

export function related<Shape extends z.ZodRawShape>(
  shape: Shape,
  rules: Rule[],
): z.ZodObject<Shape, z.core.$strict> {
  const checked = z.strictObject(shape).superRefine((section, context) => {
    for (const [key, relation, other] of rules) {
      const isKept = relation === "needs" ? other in section : !(other in section);
      if (!(key in section) || isKept) continue;
      const message =
        relation === "needs" ? `needs \`${other}\` beside it` : `cannot go together with \`${other}\``;
      context.addIssue({ code: "custom", path: [key], message });
    }
  });
  // The same rules in the words of JSON Schema, for editors.
  const dependencies = rules.map(([key, relation, other]) => [
    key,
    relation === "needs" ? [other] : { not: { required: [other] } },
  ]);
  return checked.meta({ dependencies: Object.fromEntries(dependencies) });
}

export const url = z
  .string()
  .refine((value) => {
    const parsed = URL.canParse(value) ? new URL(value) : undefined;
    return (
      /^https?:$/.test(parsed?.protocol ?? "") &&
      !(parsed?.username || parsed?.password || parsed?.search || parsed?.hash)
    );
  }, "must be an http:// or https:// address, with no login and no query in it")
  .meta({ pattern: "^https?://[^/@?#]+(/[^?#]*)?$" });

export const tls = {
  caFile: path.optional().describe("A certificate to trust, for this server alone"),
  insecure: flag.optional().describe("Skip the certificate check, for this server alone"),
};

export const TLS_RULES: Rule[] = [
  ["caFile", "needs", "url"],
  ["insecure", "needs", "url"],
  ["command", "excludes", "url"],
];
