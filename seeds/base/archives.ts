import { file } from "../builders.js";
import { lines } from "../content/plain.js";
import { months } from "./solar-project.js";

export const zip = file("zip-archive", "testdata/archives/protokolle.zip", {
  about: "A ZIP with a folder and a member whose name has an umlaut",
  marker: "Aktenalbatros",
  content: {
    format: "archive",
    container: "zip",
    members: [
      { path: "LIESMICH.txt", text: lines("Protokolle des Vorstands, Ablage Aktenalbatros") },
      { path: "2026/Januar.md", text: lines("# Sitzung im Januar", "", "Die Anlage wird am 22. montiert.") },
      { path: "2026/März.md", text: lines("# Sitzung im März", "", "Die Rechnung ist bezahlt.") },
    ],
  },
});

export const tarball = file("tar-gz-archive", "testdata/archives/wechselrichter.tar.gz", {
  about: "A gzipped tar of log files",
  marker: "Logbookloon",
  content: {
    format: "archive",
    container: "tar.gz",
    members: [
      { path: "inverter/device.conf", text: lines("name=Logbookloon", "limit_watts=3000") },
      ...months.map(({ readOn, made }) => ({
        path: `inverter/logs/${readOn.slice(0, 7)}.log`,
        text: lines(`${readOn} 23:59 INFO month closed, yield ${made} kWh`),
      })),
    ],
  },
});
