import { posix } from "node:path";
import { unescape } from "node:querystring";

/** Takes a path on the disk, and gives the new target, or undefined to leave the link as it is. */
type Resolve = (path: string) => string | undefined;

const IN_HTML = String.raw`(?<=<(?:a|img|audio|video|source|embed)\s(?:[^<>]{0,2000}\s)?(?:src|href)=["']?)(?<html>(?<=")[^"<>\n]+|(?<=')[^'<>\n]+|[^"'<>\s]+)`;
const IN_MARKDOWN = [
  // Code comes first, so that what looks like a link in it is passed over.
  String.raw`^ {0,3}(?<fence>${"`"}{3,}|~{3,})[^]*?(?:^ {0,3}\k<fence>|(?![^]))`,
  String.raw`(?<ticks>${"`"}{1,9})[^\n]{1,2000}?\k<ticks>`,
  String.raw`\[\[(?<wiki>[^\]|#\n]{1,500}\.\w{2,5})(?:[|#][^\]\n]{0,500})?\]\]`,
  String.raw`(?<=\]\(|^ {0,3}\[[^\]\n]{1,500}\]: )(?<target><[^<>\n]{1,1000}>|(?:\([^()\n]{0,200}\)|[^()\n"]){1,1000}?(?= +["']|\)|$))`,
  IN_HTML,
];

/** The note's body, with the links that `resolve` knows led to their new targets. */
export function withLinks(body: string, isHtml: boolean, resolve: Resolve): string {
  const pattern = new RegExp(isHtml ? IN_HTML : IN_MARKDOWN.join("|"), "gim");
  return body.replace(pattern, (written, ...rest) => {
    const { wiki, target, html } = rest.at(-1) as Partial<Record<string, string>>;
    if (wiki !== undefined) {
      const found = resolve(wiki.trim());
      return found ? `[${posix.basename(wiki)}](${found})` : written;
    }
    const address = target?.replace(/^<|>$|\\(?=\W)/g, "") ?? html?.replaceAll("&amp;", "&");
    if (address === undefined || /^([a-z][\w+.-]*:|[:/#])/i.test(address)) return written;
    const [, path = "", anchor = ""] = /^([^#?]*)[^#]*(.*)/.exec(address.trim()) ?? [];
    const found = resolve(unescape(path).replaceAll("\\", "/"));
    return found ? found + anchor.replaceAll(" ", "%20") : written;
  });
}
