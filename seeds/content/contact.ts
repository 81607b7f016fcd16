import type { ExpectOf } from "../../core/manifest/expect/index.js";
import type { Day } from "../dates.js";
import type { ImageContent } from "./image.js";

export interface Person {
  readonly prefix?: string;
  readonly givenName: string;
  readonly familyName: string;
  readonly emails: { readonly home?: string; readonly work?: string };
  readonly phones?: { readonly home?: string; readonly work?: string; readonly cell?: string };
  readonly organization?: string;
  readonly jobTitle?: string;
  readonly address?: NonNullable<ExpectOf<"contact">["address"]>;
  readonly birthday?: Day;
}

export interface ContactContent extends Person {
  readonly format: "contact";
  readonly uid: string;
  readonly note: string;
  readonly photo?: ImageContent;
}

export function fullNameOf({ prefix, givenName, familyName }: Person): string {
  return [prefix, givenName, familyName].filter(Boolean).join(" ");
}

export function expectContact(contact: ContactContent): ExpectOf<"contact"> {
  const { givenName, familyName, organization, jobTitle, address, birthday, note, photo } = contact;
  return {
    type: "contact",
    fullName: fullNameOf(contact),
    givenName,
    familyName,
    emails: Object.values(contact.emails),
    phones: Object.values(contact.phones ?? {}),
    organization,
    jobTitle,
    address,
    birthday,
    note,
    photo: photo && { width: photo.width, height: photo.height },
  };
}
