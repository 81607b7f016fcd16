import { connect } from "node:net";

/** Whether something accepts connections on this port. */
export function isListening(port: number, host = "127.0.0.1"): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host, timeout: 2000 });
    const answer = (listening: boolean) => (): void => {
      socket.destroy();
      resolve(listening);
    };
    // On loopback only a listener with a full queue makes a connection wait.
    // After a busy spell the timer is due before a refusal is read, so that gets its turn first.
    socket
      .on("connect", answer(true))
      .on("timeout", () => setImmediate(answer(host === "127.0.0.1")))
      .on("error", answer(false));
  });
}

/** Whether something accepts connections at the URL's host and port. */
export function answersAt(url: string): Promise<boolean> {
  const { protocol, hostname, port } = new URL(url);
  return isListening(Number(port || (protocol === "https:" ? 443 : 80)), hostname.replace(/[[\]]/g, ""));
}
