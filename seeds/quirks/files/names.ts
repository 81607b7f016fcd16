import { file, quirk } from "../../builders.js";
import { text } from "../../content/plain.js";
import type { SeedOf } from "../../seed.js";

// oCIS refuses a backslash, a line break and more than 255 bytes. No two names differ only in case or in Unicode
// normalisation, since macOS would keep their fixtures in one file.

function named(id: string, path: string, marker: string, about: string): SeedOf<"file"> {
  return file(id, `quirks/names/${path}`, {
    about,
    marker,
    mediaType: "text/plain",
    content: text(`Diese Datei hat das Kennwort ${marker}.`),
  });
}

const LONGEST = `${"Protokoll der Sitzung über die Bewässerung, ".repeat(5)}samt aller 12 Anlagen.txt`;

// prettier-ignore
export const names = [
  ...quirk("name-with-hash", "https://github.com/owncloud/web/issues/10810",
    named("name-with-hash", "Beet #3/Plan #2.txt", "Rautenreiher",
      "A # in a folder's name and in a file's, where an unencoded URL ends"),
    named("name-with-question-mark", "Wer gießt?/Montag?woche=2.txt", "Fragefasan",
      "A ? in a folder's name and in a file's, where a URL's query starts"),
    named("name-with-semicolon", "Saat;Jahr=2026,Beet@Nord.txt", "Strichpunktstelze",
      "A name with ; = , and @, which some URL parsers take for parameters"),
    named("name-with-markup", "Obst &amp; Gemüse & <b>mehr.txt", "Spitzklammerspatz",
      "A name with &, a tag and a literal &amp;, which XML has to escape exactly once"),
    named("name-with-quotes", `Max' "bester" Kürbis.txt`, "Apostrophadler",
      "A name with single and double quotes"),
    named("name-with-wildcards", "Ernte [1-3] {a,b} *.txt", "Sternchensturmvogel",
      "A name that matches other names, and not itself, when it is taken for a pattern"),
    named("name-with-colon", "Treffen 18:30.txt", "Doppelpunktdohle",
      "A name with a colon, as after a URL's scheme or a drive letter"),
    named("name-with-leading-dot", ".giessplan", "Punktpelikan",
      "A name that starts with a dot, so it looks hidden and has no stem"),
    named("name-with-two-dots", "Beete 1..4.txt", "Zweipunktzaunkoenig",
      "Two dots inside a name, which a crude guard takes for a way out of the folder"),
    named("name-with-leading-dash", "-rest.txt", "Minusmoewe",
      "A name that a command line takes for an option"),
    named("name-with-outer-spaces", "Entwurf / zwei  Lücken.txt", "Leerzeichenliest",
      "A folder that ends with a space, and a file that starts with one and has two in a row"),
    named("name-of-255-bytes", LONGEST, "Bandwurmbrachpieper",
      "A name of 255 bytes, the most that disks take, so no suffix can be added to it"),
  ),
  ...quirk("name-with-percent", "https://github.com/perry-mitchell/webdav-client/issues/221",
    named("name-with-percent", "100% Ökostrom.txt", "Prozentpinguin",
      "A bare % in a name, at which a second URL decoding throws"),
    named("name-with-percent-20", "Plan%20neu.txt", "Zwanzigerzilpzalp",
      "The characters %20 in a name. Decoded twice, it is the name of its neighbour"),
    named("name-with-plus", "Plan+neu.txt", "Pluspapagei",
      "A + in a name. Decoded like a form, it is the name of its neighbour"),
    named("name-with-space", "Plan neu.txt", "Nachbarnachtigall",
      "The file that a client gets in place of its two neighbours when it decodes too much"),
  ),
  ...quirk("name-decomposed-unicode", "https://github.com/droppyjs/droppy/issues/72",
    named("name-decomposed-unicode", "Frühjahr/Möhren säen.txt".normalize("NFD"), "Tremataucher",
      "A folder and a file whose umlauts are a letter and a combining mark (NFD), as a Mac uploads them"),
    named("name-decomposed-hangul", "텃밭 일지.txt".normalize("NFD"), "Silbenseeschwalbe",
      "A Korean name whose syllables are stored letter by letter (NFD)"),
    named("name-with-emoji", "Fest 🌻👩🏽\u200d🌾.txt", "Emojiemu",
      "A name with emoji from beyond the basic plane, one of them joined from three"),
    named("name-with-narrow-space", "Notiz 9.41.07\u202fAM.txt", "Schmalraumschwan",
      "A narrow no-break space that looks like an ordinary one, as in the names of a Mac's screenshots"),
    named("name-right-to-left", "חלקה 7 גינה.txt", "Gegenlaufgeier",
      "A Hebrew name with a number in it, shown in another order than it is stored"),
  ),
];
