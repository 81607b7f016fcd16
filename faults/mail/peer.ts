import type { Socket } from "node:net";
import { pipeline, type Readable, type Writable } from "node:stream";
import { constants, createDeflateRaw, createInflateRaw } from "node:zlib";
import { drained } from "../drained.js";

const LINE_FEED = 0x0a;
const LONGEST_PIECE = 64 * 1024;
/** Enough for the size of a literal, which must not be split from the end of its line. */
const LINE_END_BYTES = 32;
const NOTHING: Buffer = Buffer.alloc(0);

export const endsLine = (piece: Buffer): boolean => piece.at(-1) === LINE_FEED;

/** The client or the server of a mail connection. Nothing is read from it until it is asked for. */
export class Peer {
  private socket!: Socket;
  private input!: AsyncIterableIterator<Buffer>;
  private output!: Writable;
  private held = NOTHING;

  constructor(socket: Socket) {
    this.use(socket.setNoDelay());
  }

  /** What has come, up to `most` bytes. Undefined at the end. */
  async bytes(most = Infinity): Promise<Buffer | undefined> {
    return this.held.length > 0 || (await this.fill()) ? this.take(most) : undefined;
  }

  /** A line with its ending, or the next piece of a long one. Undefined at the end. */
  async line(): Promise<Buffer | undefined> {
    do {
      const at = this.held.indexOf(LINE_FEED);
      if (at !== -1) return this.take(at + 1);
      if (this.held.length > LONGEST_PIECE) return this.take(this.held.length - LINE_END_BYTES);
    } while (await this.fill());
    return this.bytes();
  }

  unread(bytes: Buffer): void {
    this.held = Buffer.concat([bytes, this.held]);
  }

  async write(bytes: Buffer): Promise<void> {
    const { output } = this;
    // Lines that came together leave together.
    if (output.writableCorked === 0) {
      output.cork();
      process.nextTick(() => output.uncork());
    }
    if (!output.write(bytes)) await drained(output);
  }

  /** Plain text that has come after the command is dropped, as RFC 9051 and RFC 3207 ask. */
  startTls(secure: (socket: Socket) => Socket): void {
    this.output.uncork();
    this.held = NOTHING;
    this.use(secure(this.socket));
  }

  /** RFC 4978. */
  startCompression(): void {
    const [early, rest] = [this.take(Infinity), this.input];
    const compressed = async function* (): AsyncIterable<Buffer> {
      yield early;
      yield* rest;
    };
    const inflate = createInflateRaw({ finishFlush: constants.Z_SYNC_FLUSH });
    const deflate = createDeflateRaw({ flush: constants.Z_SYNC_FLUSH });
    this.input = chunksOf(pipeline(compressed, inflate, ignore));
    pipeline(deflate, this.socket, ignore);
    this.output = deflate;
  }

  /** Says that no more will come. The peer may still answer. */
  end(): void {
    this.output.end();
  }

  /** Closes the connection once all that was written has gone out. */
  close(): void {
    const { socket } = this;
    if (socket.writableFinished) socket.destroy();
    else socket.once("finish", () => socket.destroy());
    this.end();
  }

  destroy(): void {
    this.socket.destroy();
    this.output.destroy();
  }

  private use(socket: Socket): void {
    // An error comes up again at the next read.
    this.output = this.socket = socket.on("error", ignore);
    this.input = chunksOf(socket);
  }

  private async fill(): Promise<boolean> {
    const next = await this.input.next();
    if (!next.done) this.held = this.held.length > 0 ? Buffer.concat([this.held, next.value]) : next.value;
    return !next.done;
  }

  private take(most: number): Buffer {
    const taken = this.held.subarray(0, most);
    this.held = this.held.subarray(taken.length);
    return taken;
  }
}

const ignore = (): void => undefined;

const chunksOf = (stream: Readable): AsyncIterableIterator<Buffer> =>
  stream.iterator({ destroyOnReturn: false }) as AsyncIterableIterator<Buffer>;
