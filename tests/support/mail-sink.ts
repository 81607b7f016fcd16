import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { createInterface } from "node:readline";

/** An SMTP server on loopback that delivers nothing, and notes to whom it was asked to. */
export async function startMailSink() {
  const recipients: string[] = [];
  const server = createServer((socket) => {
    let isInBody = false;
    socket.on("error", () => socket.destroy()).write("220 sink\r\n");
    createInterface(socket).on("line", (line) => {
      if (isInBody && line !== ".") return;
      isInBody = /^DATA$/i.test(line);
      recipients.push(...(/^RCPT TO:<(.*)>/i.exec(line)?.slice(1) ?? []));
      socket.write(isInBody ? "354 go on\r\n" : "250 ok\r\n");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    /** Each address once, since the last call. */
    take: () => [...new Set(recipients.splice(0))].sort(),
    async [Symbol.asyncDispose]() {
      await once(server.close(), "close");
    },
  };
}
