import { type Call, formatPath, header, notImplemented, readText, type Reply } from "../http.js";
import { mountsOf } from "../store/access.js";
import type { Item } from "../store/records.js";
import type { Address } from "./address.js";
import { existing, locate, SHARES_FOLDER } from "./locate.js";
import { homeProperties, itemProperties, sharesProperties } from "./properties.js";
import {
  childrenOf,
  davError,
  multistatus,
  nameOf,
  parseXml,
  type Properties,
  type PropertyName,
  response,
} from "./xml.js";

/** What a PROPFIND with no list gets, as far as the resource has it. */
const USUAL = (
  "oc:id oc:fileid oc:spaceid oc:file-parent oc:name d:displayname d:getetag oc:permissions d:resourcetype " +
  "d:getcontentlength d:getcontenttype d:getlastmodified oc:checksums oc:tags oc:favorite"
).split(" ");

/** oCIS fills these in from a file's content, and reports them as missing otherwise. */
const MEDIA = ["oc:audio", "oc:location", "oc:image", "oc:photo"];

export interface Question {
  readonly withChildren: boolean;
  /** Undefined where the client asks for all. */
  readonly asked: readonly PropertyName[] | undefined;
}

export async function readQuestion(call: Call): Promise<Question> {
  const depth = header(call, "depth") ?? "1";
  if (depth !== "0" && depth !== "1") throw davError(400, `Invalid Depth header value: ${depth}`);
  const text = await readText(call);
  const root = text === "" ? undefined : parseXml(text, "d:propfind");
  if (root && childrenOf(root, "d:propname").length > 0) throw notImplemented("PROPFIND with propname");
  const [list] = root ? childrenOf(root, "d:prop") : [];
  return { withChildren: depth === "1", asked: list && childrenOf(list).map(nameOf) };
}

export function hrefOf(names: readonly string[], isFolder: boolean): string {
  return formatPath(names) + (isFolder ? "/" : "");
}

export function answer(names: readonly string[], properties: Properties, { asked }: Question): string {
  const isFolder = properties["d:resourcetype"] !== "";
  const usual = (): PropertyName[] => USUAL.filter((name) => properties[name] !== undefined);
  return response(
    hrefOf(names, isFolder),
    properties,
    asked ?? [...usual(), ...(isFolder ? ["oc:size"] : []), ...MEDIA],
  );
}

export async function propfind(call: Call, address: Address): Promise<Reply> {
  const question = await readQuestion(call);
  const { self, children } = view(call, address);
  return multistatus([
    answer(call.names, self, question),
    ...(question.withChildren ? children() : []).map(([name, child]) =>
      answer([...call.names, name], child, question),
    ),
  ]);
}

type Child = readonly [name: string, properties: Properties];

function view(call: Call, address: Address): { self: Properties; children: () => Child[] } {
  const { store, user } = call;
  const place = locate(call, address);
  const describe = (item: Item, name = item.name): Child => [name, itemProperties(call, item, name)];
  const mounts = mountsOf(store, user);
  const shared = mounts.map(({ item }) => item);
  if (place.isShares) {
    return {
      self: sharesProperties(shared),
      children: () => mounts.map(({ item, name }) => describe(item, name)),
    };
  }
  const item = existing(place);
  const children = (): Child[] => store.childrenOf(item.id).map((child) => describe(child));
  if (address.endpoint !== "home" || address.path.length > 0) {
    return { self: itemProperties(call, item, place.mount?.name), children };
  }
  return {
    self: homeProperties(call, item, shared),
    children: () => [
      ...children().filter(([name]) => name !== SHARES_FOLDER),
      [SHARES_FOLDER, sharesProperties(shared)],
    ],
  };
}
