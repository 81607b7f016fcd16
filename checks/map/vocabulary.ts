// The words, English and German, by which tools and their arguments are recognised.
import type { Subject, Verb } from "../mapping/subjects.js";

/** What a tool is about. A container or an `other` thing is no item, so no tool that writes one is mapped. */
export type Noun = Subject | "attachments" | "calendar" | "addressbook" | "notebook" | "folder" | "other";

/** A pattern for one whole word, from alternatives that white space separates. */
export function oneOf(alternatives: string): RegExp {
  return new RegExp(`^(?:${alternatives.trim().split(/\s+/).join("|")})$`);
}

/** In lower case, from snake_case, kebab-case, camelCase or prose. */
export function wordsOf(text: string): string[] {
  const spelled = text
    .replace(/(cal|card|web)dav/gi, (word) => word.toLowerCase())
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[äöüß]/g, (letter) => ({ ä: "ae", ö: "oe", ü: "ue" })[letter] ?? "ss")
    .replace(/\baddress[\W_]book|(?<=_)address_book/g, "addressbook")
    .replace(/\b(e|to)-(?=mail|do)/g, "$1");
  return spelled.match(/[a-z\d]+/g) ?? [];
}

/** `put` makes an item or replaces it. */
export type NamedVerb = Exclude<Verb, "send" | "flag" | "move"> | "put";

const VERBS: Record<NamedVerb, RegExp> = {
  list: oneOf("lists? ls browses? enumerates? liste[nt]? auflisten"),
  search: oneOf("search(es)? finds? query queries lookup grep glob (durch)?such(e|en|t) finde[nt]?"),
  read: oneOf(`gets? reads? fetch(es)? shows? views? retrieves? returns? cat downloads? displays?
    lies liest lesen? hol(e|en|t) abrufen ruft (an)?zeig(e|en|t) liefert gibt`),
  create: oneOf("creates? adds? new inserts? erstell(e|en|t) anlegen legt neue[rns]? hinzufuegen eintragen"),
  update: oneOf(
    "updates? edits? modify modifies changes? patch aender[nt] aendere bearbeite[nt]? aktualisier(e|en|t)",
  ),
  delete: oneOf("deletes? removes? rm del loesch(e|en|t) entfern(e|en|t)"),
  put: oneOf("writes? puts? saves? uploads? schreib(e|en|t) speicher[nt] hochladen"),
};

const NOUNS: Record<Noun, RegExp> = {
  events: oneOf("v?events? appointments? meetings? (kalender)?termine?n? termins"),
  tasks: oneOf("tasks? v?todos? reminders? aufgaben?"),
  contacts: oneOf("contacts? v?cards? persons? people kontakte?n? kontakts"),
  files: oneOf("files? documents? datei(en)? dokumente?"),
  notes: oneOf("notes? notiz(en)?"),
  mail: oneOf("e?mails? messages? nachricht(en)?"),
  attachments: oneOf("attachments? resources? anhang anhaenge"),
  calendar: oneOf("calendars? kalender"),
  addressbook: oneOf("addressbooks? adressbuch adressbuecher"),
  notebook: oneOf("notebooks? notizbuch notizbuecher"),
  folder: oneOf("folders? director(y|ies) dirs? mailbox(es)? ordner verzeichnis(se)? postfach"),
  other: oneOf(`tags? labels? attendees? alarms? accounts? journals? links? shares? groups? collections?
    occurrences? instances? comments? versions? revisions? permissions? slots? photos?`),
};

/** Verbs that change something and that no operation stands for. */
const CHANGES =
  oneOf(`(re)?mov(e|es) mv renames? (un)?marks? (un|re)?sets? sends? reply replies forwards? clears?
  empty empties purges? wipes? erases? destroys? drops? discards? expunges? prunes? truncates? cleans? cleanup
  cancels? completes? accepts? declines? responds? rsvp invites? appends? prepends? replaces? overwrites?
  upserts? merges? toggles? restores? resets? reschedules? mkdir makes? touch runs? exec executes? manages?
  syncs? synchroni[sz]es? imports? pops? consumes? dismiss(es)? snoozes? acknowledges? (un)?subscribes?
  (un)?publish(es)? (un)?locks? applies apply fix(es)? repairs? dedupe deduplicates? untags? rid
  verschieb(e|en|t) umbenennen benennt markier(e|en|t) sende[nt]? setz(e|en|t) leer(e|en|t) ersetz(e|en|t)
  absagen erledig(e|en) archivier(e|en|t) kopier(e|en|t) importier(e|en|t) ueberschreib(e|en|t)`);

/** Verbs that change something, and also nouns: `tag_note` writes, and `find_notes_by_tag` does not. */
export const MAY_BE_VERB =
  oneOf(`tags? labels? (un)?flags? (un)?stars? (un)?pins? archives? trash(es)? shares?
  links? copy copies posts? drafts? stores? schedules? books? attach(es)? exports? duplicates?`);

/** Words that say nothing about which items a tool is for. */
export const FILLER =
  oneOf(`a an the by in from for of to with id uid url path name one single item items entry
  entries object objects details? full text contents? range date dates time between tool mcp api my
  cal dav caldav carddav webdav joplin radicale ocis maildir imap fs im nach`);

/** A read with one of these in its name gives only some items, or only a part of one. */
export const NARROWING = oneOf(`today todays tomorrow upcoming next recent latest week month overdue unread
  completed deleted trash trashed starred flagged info stat metadata meta headers? properties count stats size
  tree batch bulk multiple free busy freebusy availability conflicts? allowed birthdays? heute woche`);

export function verbOf(word: string): NamedVerb | undefined {
  return (Object.keys(VERBS) as NamedVerb[]).find((verb) => VERBS[verb].test(word));
}

export function nounOf(word: string): Noun | undefined {
  return (Object.keys(NOUNS) as Noun[]).find((noun) => NOUNS[noun].test(word));
}

export function isReadVerb(word: string): boolean {
  return ["list", "search", "read"].includes(verbOf(word) ?? "");
}

export function isWriteVerb(word: string): boolean {
  return CHANGES.test(word) || (verbOf(word) !== undefined && !isReadVerb(word));
}
