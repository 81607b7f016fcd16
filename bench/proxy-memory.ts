// The proxy's real process, before servers that do nothing but send and count, since none of the backends takes 1 GB.
import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import http from "node:http";
import net, { type AddressInfo } from "node:net";
import { Readable, type Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { silentReporter } from "../core/support/reporter.js";
import { FaultProxy } from "../dist/faults/proxy.js";
import { temporaryFolder } from "../tests/support/project.js";
import { check, run } from "./measure.js";

const GIGABYTE = 2 ** 30;
const CHUNK = Buffer.from(`${"x".repeat(62)}\r\n`.repeat(1024));

interface Transfer {
  readonly protocol: string;
  readonly server: () => net.Server;
  /** Gives how many bytes have reached the other side. */
  readonly client: (port: number) => Promise<number>;
}

function pour(into: Writable, before = "", after = ""): void {
  Readable.from([before, ...Array<Buffer>(GIGABYTE / CHUNK.length).fill(CHUNK), after]).pipe(into);
}

async function sizeOf(stream: Readable): Promise<number> {
  let size = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) size += chunk.length;
  return size;
}

async function answerTo(request: http.ClientRequest): Promise<http.IncomingMessage> {
  return (await once(request, "response"))[0];
}

const TRANSFERS: Record<string, Transfer> = {
  "HTTP GET": {
    protocol: "http",
    server: () => http.createServer((_, response) => pour(response)),
    client: async (port) => sizeOf(await answerTo(http.get(`http://127.0.0.1:${port}`))),
  },
  "HTTP PUT": {
    protocol: "http",
    server: () =>
      http.createServer((request, response) => void sizeOf(request).then((size) => response.end(`${size}`))),
    async client(port) {
      const request = http.request(`http://127.0.0.1:${port}`, { method: "PUT" });
      pour(request);
      return Number((await (await answerTo(request)).toArray()).join(""));
    },
  },
  "IMAP FETCH": {
    protocol: "imap",
    server: () =>
      net.createServer((socket) =>
        socket.once("data", () =>
          pour(socket, `* OK\r\n* 1 FETCH (BODY[] {${GIGABYTE}}\r\n`, ")\r\na OK\r\n"),
        ),
      ),
    client(port) {
      const socket = net.connect(port, "127.0.0.1");
      socket.write("a FETCH 1 BODY[]\r\n");
      return sizeOf(socket);
    },
  },
  "SMTP DATA": {
    protocol: "smtp",
    server: () =>
      net.createServer((socket) => {
        let size = 0;
        socket.once("data", () => socket.write("220 \r\n354 \r\n"));
        socket.on("data", ({ length }) => (size += length) >= GIGABYTE + 9 && socket.end(`250 ${size}\r\n`));
      }),
    async client(port) {
      const socket = net.connect(port, "127.0.0.1");
      pour(socket, "DATA\r\n", ".\r\n");
      return Number(/250 (\d+)/.exec((await socket.toArray()).join(""))?.[1]);
    },
  },
};

/** Linux keeps the peak. Elsewhere it is the highest of the samples. */
async function residentMegabytes(pid: number): Promise<number> {
  const kilobytes =
    process.platform === "linux"
      ? /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${pid}/status`, "utf8"))?.[1]
      : (await run("ps", ["-o", "rss=", "-p", String(pid)])).stdout;
  return Number(kilobytes) / 1024;
}

async function peakDuring({ protocol, server: create, client }: Transfer): Promise<number> {
  const [server, folder] = [create(), await temporaryFolder()];
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = new FaultProxy(`${folder}/proxy`, 60_000);
  try {
    const ports = await proxy.ports([protocol], true);
    const target = `${protocol}://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const task = { signal: new AbortController().signal, reporter: silentReporter };
    await proxy.start([{ backend: protocol, port: ports[protocol]!, target }], ports, task);
    const pid = (await proxy.pid())!;
    const transfer = client(ports[protocol]!);
    let [peak, size] = [0, undefined as number | undefined];
    while (size === undefined) {
      size = await Promise.race([transfer, sleep(50, undefined)]);
      peak = Math.max(peak, await residentMegabytes(pid));
    }
    check(size >= GIGABYTE, "the whole body to arrive");
    return peak;
  } finally {
    await proxy.remove();
    server.close();
    await rm(folder, { recursive: true });
  }
}

export async function peakMegabytes(): Promise<Record<string, number>> {
  const peaks: Record<string, number> = {};
  for (const [name, transfer] of Object.entries(TRANSFERS)) peaks[name] = await peakDuring(transfer);
  return peaks;
}
