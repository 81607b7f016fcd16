import { file, quirk } from "../../builders.js";
import { lines } from "../../content/plain.js";

export const archives = [
  ...quirk(
    "zip-legacy-entry-names",
    "https://github.com/microsoft/markitdown/pull/1535",
    file("zip-legacy-entry-names", "quirks/archives/cp932.zip", {
      about: "A ZIP whose Japanese names are in code page 932, with no flag that says so",
      marker: "Zeichensatzzikadenfink",
      content: {
        format: "legacy-zip",
        nameCharset: "windows-31j",
        members: [
          // The second byte of 表 is that of a backslash.
          { path: "菜園/予定表.txt", text: lines("Sowing plan Zeichensatzzikadenfink", "五月に種をまく") },
          { path: "菜園/収穫.txt", text: lines("Harvest: twelve radishes") },
        ],
      },
    }),
    file("zip-dos-entry-names", "quirks/archives/cp437.zip", {
      about: "A ZIP whose umlauts are in code page 437, the format's default, and so are not valid UTF-8",
      marker: "Diskettendistelfink",
      content: {
        format: "legacy-zip",
        nameCharset: "ibm437",
        members: [{ path: "Gemüse/Größen.txt", text: lines("Kürbis Diskettendistelfink: 14 kg") }],
      },
    }),
    file("zip-mac-metadata", "quirks/archives/vom-mac.zip", {
      about: "A Mac's ZIP: a binary twin of each file under __MACOSX, and NFD names with no UTF-8 flag",
      marker: "Findertrauerschnaepper",
      content: {
        format: "legacy-zip",
        nameCharset: "utf-8",
        macMetadata: true,
        members: [
          { path: "Fest/Einkauf.txt", text: lines("Liste Findertrauerschnaepper: Brot und Saft") },
          { path: "Fest/Gäste.txt".normalize("NFD"), text: lines("Es kommen vierzig Leute.") },
        ],
      },
      absent: ["Mac OS X", "TEXTttxt"],
    }),
  ),
  ...quirk(
    "zip-aes-encrypted",
    undefined,
    file("zip-aes-encrypted", "quirks/archives/aes.zip", {
      about: "A ZIP encrypted with AES-256, which many readers cannot open even with the password",
      marker: "Panzerpapageitaucher",
      content: {
        format: "protected-zip",
        cipher: "aes-256",
        password: "geheim",
        members: [
          { path: "tresor.txt", text: lines("Fach Panzerpapageitaucher im Vereinsheim: 2580") },
          { path: "zugänge.txt", text: lines("Das Fach öffnen dürfen nur Johanna und Max.") },
        ],
      },
      mayRefuse: "Many ZIP libraries have no AES",
    }),
  ),
];
