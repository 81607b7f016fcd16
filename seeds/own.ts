import { KINDS } from "../core/manifest/kinds.js";
import { foldersAbove } from "../core/support/paths.js";
import { HOME_COLLECTIONS, notebook } from "./builders.js";
import type { ContainerSeed, Seed, SeedSet } from "./seed.js";

/** For a collection or an item in one. Radicale stores more, but cannot always serve it. */
export const SAFE_NAME = /^[A-Za-z0-9][\w.@-]{0,199}$/;

export function isSeed(entry: Seed | ContainerSeed): entry is Seed {
  return KINDS.some((kind) => kind === entry.kind);
}

/** A user need not list the containers that their items lie in. Those that they do list come first, and win. */
export function withContainers(entries: readonly (Seed | ContainerSeed)[]): SeedSet {
  const seeds = entries.filter(isSeed);
  const listed = entries.filter((entry): entry is ContainerSeed => !isSeed(entry));
  const above = listed.flatMap(({ kind, path }): ContainerSeed[] => {
    if (kind === "notebook") return foldersAbove(path).map((parent) => notebook(parent));
    return kind === "folder" ? foldersAbove(path).map((parent) => ({ kind, path: parent })) : [];
  });
  return { containers: [...HOME_COLLECTIONS, ...listed, ...above, ...seeds.flatMap(containersOf)], seeds };
}

function containersOf(seed: Seed): ContainerSeed[] {
  switch (seed.kind) {
    case "file":
      return [];
    case "mail":
      return [{ kind: "mailbox", path: seed.path.split("/").slice(0, -2).join("/") }];
    case "note": {
      const path = seed.path.slice(0, -seed.title.length - 1);
      return [...foldersAbove(path), path].map((one) => notebook(one));
    }
    default:
      return [
        collection(seed.kind === "contact" ? "addressbook" : "calendar", seed.path.split("/")[0] ?? ""),
      ];
  }
}

export function collection(kind: "calendar" | "addressbook", name: string, title = name): ContainerSeed {
  const named = { path: name, title, description: "" };
  return kind === "calendar"
    ? { kind, ...named, color: "#4a6fa5ff", components: ["VEVENT", "VTODO"] }
    : { kind, ...named };
}
