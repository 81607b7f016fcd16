import { ANY_STATUS, type HttpClient } from "../../core/support/http.js";
import { parseMultistatus, textOf, XML_HEADERS } from "../../core/support/webdav.js";
import { OC } from "./drive.js";

const QUERY =
  '<search-files xmlns="http://owncloud.org/ns"><prop xmlns="DAV:"><fileid xmlns="http://owncloud.org/ns"/></prop>' +
  "<search><pattern>is:favorite</pattern></search></search-files>";

/**
 * The ids of the user's favourites, as `DRIVE!ITEM`. On OpenCloud a favourite moves no ETag, and only the search
 * lists them. A server that cannot answer is an older one, where the ETags tell, or has its search turned off.
 */
export async function listFavorites(http: HttpClient): Promise<string[]> {
  const expect = ANY_STATUS.filter((status) => status !== 401);
  const request = { method: "REPORT", path: "dav/spaces", headers: XML_HEADERS, body: QUERY };
  const { status, body } = await http.send({ ...request, expect, mayBeWebPage: true });
  if (status !== 207 || !body.includes("fileid")) return [];
  return parseMultistatus(http, body).flatMap((entry) => textOf(entry, `${OC}fileid`) ?? []);
}
