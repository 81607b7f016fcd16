// What the example server promises about files, and `check` does not reach.
import { buffer } from "node:stream/consumers";
import { createTransport } from "nodemailer";
import PDFDocument from "pdfkit";
import sharp from "sharp";
import { afterAll, afterEach, expect, test } from "vitest";
import { startProxy } from "../../support/scripted-proxy.js";
import { INBOX, notice, range, startSeeded } from "./seeded.js";
import { startServer, type Json } from "./server.js";

const seeded = await startSeeded("ocis", "mail");
const { account, clients, config, deliver, server } = seeded;
afterEach(() => server.configure());
afterAll(() => seeded[Symbol.asyncDispose]());

test("25 MB are taken, and one byte more is refused before the download", async () => {
  await using proxy = await startProxy(config.ocis_url);
  await server.configure({ ocis_url: proxy.url });
  const image = await account.manifest.read(account.manifest.get("png-image"));
  const archive = await account.manifest.read(account.manifest.get("protected-zip"));
  await clients.ocis.must("PUT", "over.png", Buffer.concat([image], 25 * 2 ** 20 + 1));
  await clients.ocis.must("PUT", "at.zip", Buffer.concat([archive], 25 * 2 ** 20));

  expect(await server.refusal("files/read_file", { path: "over.png" })).toMatch(/too large.*25 MB/);
  expect(proxy.requests.filter((line) => line.startsWith("GET /dav"))).toEqual([]);
  expect(await server.refusal("files/read_file", { path: "at.zip" })).toMatch(/encrypted/);
});

test("encrypted, empty and damaged files each get their own answer", async () => {
  await clients.ocis.must("PUT", "cut.pdf", "%PDF-1.7\n1 0 obj");
  const read = (path: string) => server.call("files/read_file", { path });
  expect(await read("testdata/edge/protected.pdf")).toMatchObject({
    isError: true,
    text: expect.stringMatching(/encrypted/),
  });
  expect(await read("testdata/edge/zero.bin")).toMatchObject({
    isError: false,
    text: expect.stringMatching(/empty/),
  });
  expect(await read("cut.pdf")).toMatchObject({
    isError: true,
    text: expect.stringMatching(/cannot be read/),
  });
});

test("a scan comes at 150 dpi with its German and English text, from a file and from a mail alike", async () => {
  const scan = account.manifest.get("scanned-pdf");
  const file = await server.call("files/read_file", { path: scan.path });
  const id = "1769419440.invoice-mail.mcptest";

  expect(await sharp(Buffer.from(file.blocks[1].data, "base64")).metadata()).toMatchObject({
    width: 1240,
    height: 1754,
  });
  for (const line of account.manifest.expect("scanned-pdf", "pdf").ocrText!)
    expect(file.text).toContain(line);
  expect(await server.call("mail/read_attachment", { ...INBOX, id, number: 2 })).toEqual(file);
});

test("a scan stops after 20 pages, and goes on where its notice says", async () => {
  const pdf = new PDFDocument({ autoFirstPage: false });
  for (const page of range(22))
    pdf
      .addPage({ size: [72, 72 + page] })
      .rect(9, 9, 20, 20)
      .fill();
  pdf.end();
  const content = await buffer(pdf);
  await clients.ocis.must("PUT", "long.pdf", content);
  const mail = await createTransport({ streamTransport: true, buffer: true }).sendMail({
    attachments: [{ filename: "long.pdf", content }],
  });
  const mailbox = await deliver("Scans", { scan: mail.message as Buffer });
  const heightsIn = ({ blocks }: { blocks: Json[] }) =>
    Promise.all(
      blocks.flatMap(({ data }) =>
        data
          ? sharp(Buffer.from(data, "base64"))
              .metadata()
              .then(({ height }) => height)
          : [],
      ),
    );
  const heights = range(22).map((page) => Math.round((72 + page) * (150 / 72)));

  const first = await server.call("files/read_file", { path: "long.pdf" });
  const rest = await server.call("mail/read_attachment", {
    ...mailbox,
    id: "scan",
    number: 1,
    firstPage: 21,
  });
  expect(first.text).toMatch(/Truncated at 20 scanned pages.*`firstPage` to 21/);
  expect(await heightsIn(first)).toEqual(heights.slice(0, 20));
  expect(await heightsIn(rest)).toEqual(heights.slice(20));
  expect(rest.text).not.toContain("Truncated");
});

test("a crash while a scan is converted costs only that call", async () => {
  await using crashing = await startServer(config, { fault: "crash-in-ocr" });
  expect(await crashing.refusal("files/read_file", { path: "testdata/documents/scanned.pdf" })).toMatch(
    /exited/,
  );
  expect(
    (await crashing.call("files/read_file", { path: "testdata/documents/document.pdf" })).text,
  ).toContain("Kupferfalke");
});

test("a search stops after 400 folders, and not before", async () => {
  await server.configure({ limits: { fileSearchSeconds: 600 } });
  await clients.ocis.must("MKCOL", "wide");
  for (const index of range(399)) await clients.ocis.must("MKCOL", `wide/${1000 + index}`);
  await clients.ocis.must("PUT", "wide/1398/needle.txt", "x");
  const search = (folder: string) => server.json("files/search_files", { query: "needle", folder });
  expect(await search("wide")).toMatchObject({ items: [{ path: "wide/1398/needle.txt" }], notices: [] });

  await clients.ocis.must("MKCOL", "wide/0");
  expect(await search("wide")).toEqual({
    items: [],
    notices: notice(/^Truncated at 400 folders.*Narrow it to a `folder`/),
  });
});

test("a search whose time is up gives what it has found", async () => {
  await using proxy = await startProxy(config.ocis_url);
  proxy.fault = (line) => (line.includes("/testdata/audio") ? { hang: true } : undefined);
  await server.configure({ ocis_url: proxy.url, limits: { fileSearchSeconds: 12 } });
  expect(await server.json("files/search_files", { query: "audio", folder: "testdata" })).toMatchObject({
    items: [{ path: "testdata/audio" }],
    notices: notice(/^Truncated at 12 s.*Narrow/),
  });
});
