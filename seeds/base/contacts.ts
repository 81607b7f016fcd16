import { contact } from "../builders.js";
import { ayse, henrike, joerg, max, priya, tomasz } from "./people.js";

export const contacts = [
  contact("max-mustermann", {
    about: "A full card: two mail addresses, two phones, a postal address and a birthday",
    marker: "Kassenbuchfink",
    ...max,
    note: "Führt die Vereinskasse. Stichwort für Überweisungen: Kassenbuchfink",
  }),
  contact("joerg-mueller", {
    about: "The sender of the invoice, with umlauts and an ampersand",
    marker: "Dachsperling",
    ...joerg,
    note: "Hat die Solaranlage gebaut.\nWartungsvertrag Dachsperling, erreichbar Mo, Di, Do",
  }),
  contact("ayse-yildirim", {
    about: "A name outside Latin-1, a birthday on 29 February and a photo",
    marker: "Linsenzeisig",
    ...ayse,
    note: "Beet 4. Fotografiert unter dem Namen Linsenzeisig.",
    photo: { format: "image", encoding: "jpeg", width: 96, height: 96, picture: { scene: "sunflower" } },
  }),
  contact("priya-oconnell", {
    about: "An English card with an apostrophe, and commas in the company and the street",
    marker: "Skylinewren",
    ...priya,
    note: "Runs our partner garden and the Skylinewren exchange.",
  }),
  contact("henrike-von-weissdorn", {
    about: "A name with a title and a particle",
    marker: "Perlmuttkauz",
    ...henrike,
    note: "Praxis im Haus Perlmuttkauz, zweiter Stock.",
  }),
  contact("tomasz-wroblewski", {
    about: "A sparse card: no phone, company or address",
    marker: "Notenpirol",
    ...tomasz,
    note: "Leitet den Chor Notenpirol.",
  }),
];
