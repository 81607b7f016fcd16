// The values that an argument may want for its role, the likeliest first. `undefined` leaves it out.
import { OPERATIONS, type Operation } from "../../project/config/connector-operations.js";
import { DAY_MS } from "../judges/stamps.js";
import { placeholdersIn } from "../mapping/placeholders.js";
import type { Subject, Verb } from "../mapping/subjects.js";
import { mailFormsOf } from "./mail.js";
import type { Parameter } from "./parameters.js";
import type { Role } from "./roles.js";

export interface Goal {
  readonly operation: Operation;
  readonly subject: Subject;
  readonly verb: Verb;
  readonly usesFolder: boolean;
  /** Whether a mail has a UID, and whether that is the likeliest way to name it. */
  readonly uids?: "likely" | "possible";
  /** What the server's own settings call its account. */
  readonly accountNames?: readonly string[];
  /** How far from today the seeded events lie. */
  readonly reach: { readonly daysBack: number; readonly daysAhead: number };
  /** Whether the samples lie in several collections, and so show if a call that names none covers them all. */
  readonly hasSeveralPlaces: boolean;
}

/** For a server that takes no window as wide as the seeded events lie. */
const NARROWER_DAYS = [180, 30];
const OF_ACCOUNT = ["files.dir", "mail.root", "user", "imap.user", "smtp.user"];
const UID = "{item.imapUid}";
const HINTS = {
  url: /\b(ur[li]|href)\b/i,
  path: /\b(path|pfad)\b/i,
  id: /\b(u?u?id|slug|identifier)\b/i,
  title: /\b(name|title)\b/i,
};

/** @param roles Those of all the tool's arguments. */
export function formsOf(parameter: Parameter, role: Role, roles: readonly Role[], goal: Goal): unknown[] {
  const offered: readonly string[] = [...OPERATIONS[goal.operation], ...OF_ACCOUNT];
  const forms = allForms(parameter, role, roles, goal).filter((form) =>
    placeholdersIn(form).every((name) => offered.includes(name)),
  );
  return [...new Set(forms)];
}

function allForms(parameter: Parameter, role: Role, roles: readonly Role[], goal: Goal): unknown[] {
  const { subject, verb } = goal;
  const isOptional = parameter.optionalAt === parameter.path.length;
  const ifNeeded = (...forms: unknown[]): unknown[] => (isOptional ? [undefined] : forms);
  const orNone = (...forms: unknown[]): unknown[] => (isOptional ? [...forms, undefined] : forms);
  const root = goal.usesFolder ? ["{files.dir}"] : [];
  const below = (path: string): string[] => [...root.map((top) => `${top}/${path}`), path, `/${path}`];
  const isRead = ["list", "search", "read"].includes(verb);

  switch (role) {
    case "calendar":
    case "addressbook": {
      const forms = byHints(parameter, { id: "name", url: "url", path: "path", title: "title" });
      // Two collections may have one title.
      if (HINTS.id.test(parameter.words.join(" ")) && forms[0] === "title") forms.unshift("name");
      const named = forms.map((form) => `{${role}.${form}}`);
      const mayCoverAll = isOptional && goal.hasSeveralPlaces && (verb === "search" || verb === "read");
      return mayCoverAll ? [undefined, ...named] : orNone(...named);
    }
    case "notebook":
      return orNone(
        ...byHints(parameter, { id: "id", path: "path", title: "title" }).map((form) => `{notebook.${form}}`),
      );
    case "folder":
    case "path":
      if (subject === "mail") return orNone("{folder}", "{account}/{folder}");
      if (verb === "search") return isOptional ? [undefined, ...root, "/"] : [...root, "/", ".", ""];
      if (verb === "list") return below("{path}");
      if (role === "folder") return roles.includes("fileName") ? below("{folder}") : ifNeeded();
      return below(roles.includes("fileName") && !roles.includes("folder") ? "{folder}" : "{path}");
    case "fileName":
      return roles.includes("folder") || roles.includes("path") ? ["{name}"] : below("{path}");
    case "item": {
      if (subject === "files" && roles.includes("path")) return ifNeeded();
      if (subject === "notes") return ["{item.id}", "{attachment.id}"];
      const id = subject === "mail" || subject === "files" ? "id" : "uid";
      if (subject === "mail" && parameter.type !== "string") return goal.uids ? [UID] : [];
      const forms = [...byHints(parameter, { id, url: "url", path: "path" }), "name", "uid"];
      const named = forms.map((form) => `{item.${form}}`);
      if (subject !== "mail") return named;
      if (goal.uids === "likely") return [UID, "{item.uid}"];
      return [...named, "{mail.root}/{item.path}", ...(goal.uids ? [UID] : [])];
    }
    case "attachment":
      if (/integer|number/.test(parameter.type)) return ["{attachment.index}", "{attachment.number}"];
      return [...(subject === "notes" ? ["{attachment.id}"] : []), "{attachment.name}", "{attachment.index}"];
    case "start":
    case "end":
    case "due": {
      const [time, day] = [`{${role}}`, `{${role}Date}`];
      if (!isRead) return takesDay(parameter) ? ifNeeded() : [time];
      // A start with a number of days has no end to follow a check's window, so it takes in all events.
      if (role === "start" && roles.includes("daysAhead") && !roles.includes("end")) {
        const first = new Date(Date.now() - goal.reach.daysBack * DAY_MS).toISOString().slice(0, 10);
        return [first, `${first}T00:00:00Z`];
      }
      return takesDay(parameter) ? [day, time] : [time, day];
    }
    case "daysBack":
    case "daysAhead": {
      if (roles.includes("start") && roles.includes("end")) return ifNeeded();
      const widest = goal.reach[role] + (roles.includes("start") ? goal.reach.daysBack : 0);
      return [widest, ...NARROWER_DAYS].map((days) => Math.min(days, widest, parameter.maximum));
    }
    case "query":
      return subject === "files" ? ["{query}", "**/*{query}*", "*{query}*"] : ["{query}"];
    case "limit":
      return orNone("{limit}");
    case "account":
      if (subject !== "mail") return ifNeeded("{user}", "default");
      if (goal.uids !== "likely") return orNone("{account}");
      return ifNeeded(...(goal.accountNames ?? []), "{imap.user}", "default", "{account}");
    case "user":
      return ifNeeded("{user}");
    case "timeZone":
      return ifNeeded("UTC");
    case "etag":
      return ifNeeded("{item.etag}", "{item.etag.bare}");
    case "confirm":
      return parameter.type === "boolean" ? [true] : parameter.choices.slice(0, 1).filter(isPlain);
    case "dryRun":
      return isOptional && parameter.fallback !== true ? [undefined] : [false];
    case "everything":
      return parameter.type === "boolean" && parameter.fallback !== true ? [true] : ifNeeded();
    case "content":
      return /base64/i.test(parameter.description) && !/text|utf/i.test(parameter.description)
        ? []
        : ["{content}"];
    default:
      return mailFormsOf(parameter, role) ?? [`{${role}}`];
  }
}

/** For a required argument that has no role: what the schema itself settles. */
export function settledForms({ choices, fallback, type }: Parameter): unknown[] {
  return [fallback, ...(choices.length === 1 ? choices : []), ...(type === "boolean" ? [false] : [])]
    .filter(isPlain)
    .slice(0, 1);
}

/** Other text of the server's could be read as a placeholder or a variable. */
function isPlain(value: unknown): boolean {
  return ["string", "number", "boolean"].includes(typeof value) && /^[\w .-]{0,40}$/.test(String(value));
}

/** Those that the description names come first, then those that the name does. */
function byHints(
  { words, description }: Parameter,
  forms: Partial<Record<keyof typeof HINTS, string>>,
): string[] {
  const hints = Object.keys(forms) as (keyof typeof HINTS)[];
  const named = (text: string): typeof hints => hints.filter((hint) => HINTS[hint].test(text));
  const [said, called] = [named(description), named(words.join(" "))];
  const ordered = [...said.filter((hint) => called.includes(hint)), ...said, ...called, ...hints];
  return ordered.flatMap((hint) => forms[hint] ?? []);
}

function takesDay({ format, description }: Parameter): boolean {
  return (
    format === "date" ||
    (/YYYY-MM-DD|JJJJ-MM-TT/i.test(description) && !/time|HH|\d:\d\d|ISO/i.test(description))
  );
}
