import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Passage } from "../ledger.js";
import { Command } from "./command.js";
import type { Dialect, Prompt, Reply } from "./dialects.js";
import { endsLine, type Peer } from "./peer.js";

const END_OF_MAIL = "\r\n.\r\n";
/** With this code, an SMTP server says that it closes the connection. */
const CLOSING = 421;

export interface Terms {
  readonly dialect: Dialect;
  readonly admit: (name: string, cut: () => void) => Passage;
  readonly secureClient: (socket: Socket) => Socket;
  readonly secureServer: (socket: Socket) => Socket;
}

/**
 * One client's connection to a mail server. Pipelined commands go on one at a time, so each byte of an answer
 * belongs to one command, and a fault hits neither the command before nor the one after.
 */
export class Session {
  private command?: Command;
  private readonly over = new AbortController();

  constructor(
    private readonly client: Peer,
    private readonly server: Peer,
    private readonly terms: Terms,
  ) {}

  start(): void {
    // A read throws where either side has broken off.
    for (const relay of [this.relayCommands(), this.relayAnswers()]) relay.catch(() => this.close());
  }

  private async relayCommands(): Promise<void> {
    for (let line; (line = await this.client.line()) && !this.over.signal.aborted;) {
      const named = this.terms.dialect.commandIn(line.toString("latin1"));
      if (!named) {
        await this.sendLine(line);
        continue;
      }
      const name = named.name.toUpperCase();
      const passage = this.terms.admit(name, () => this.close());
      await this.perform((this.command = new Command(named.tag, name, passage)), line);
    }
    this.server.end();
  }

  private async perform(command: Command, line: Buffer): Promise<void> {
    const { status, delay, hang, drop } = command.passage.fault ?? {};
    if (hang) while (await this.client.bytes());
    if (hang || drop) {
      this.close();
      return;
    }
    if (status !== undefined) {
      await this.answer(Buffer.from(`${status} mcptest's proxy turns this command down\r\n`), { status });
      if (status === CLOSING) this.close();
      return;
    }
    if (delay !== undefined) await sleep(delay, undefined, { signal: this.over.signal });
    await this.sendCommand(command, line);
  }

  private async sendCommand(command: Command, first: Buffer): Promise<void> {
    for (let line: Buffer | undefined = first; line;) {
      const literal = this.terms.dialect.literalAfter(await this.sendLine(line));
      const prompt: Prompt | undefined = literal?.waits === false ? "line" : await command.nextPrompt();
      if (prompt === undefined) return;
      if (prompt === "mail") {
        if (await this.sendMail()) await command.nextPrompt();
        return;
      }
      if (literal) await copy(this.client, literal.size, (bytes) => this.send(bytes));
      line = await this.client.line();
      // The server has ended the command while it waited, so this line begins the next.
      if (line && !literal && command.isOver) {
        this.client.unread(line);
        return;
      }
    }
  }

  private sendLine(first: Buffer): Promise<string> {
    return copyLine(this.client, first, (piece) => this.send(piece));
  }

  /** Gives whether the client has sent the mail to its end. */
  private async sendMail(): Promise<boolean> {
    for (let before = "\r\n", bytes; (bytes = await this.client.bytes());) {
      const text = before + bytes.toString("latin1");
      const at = text.indexOf(END_OF_MAIL);
      const length = at === -1 ? bytes.length : at + END_OF_MAIL.length - before.length;
      this.client.unread(bytes.subarray(length));
      await this.send(bytes.subarray(0, length));
      if (at !== -1) return true;
      before = text.slice(1 - END_OF_MAIL.length);
    }
    return false;
  }

  private send(bytes: Buffer): Promise<void> {
    if (this.command?.isOver === false) this.command.passage.bytes += bytes.length;
    return this.server.write(bytes);
  }

  private async relayAnswers(): Promise<void> {
    const { client, server, terms } = this;
    // A client may speak before the greeting, which answers no command.
    const greeting = await server.line();
    if (greeting) await client.write(greeting);
    for (let line; (line = await server.line());) {
      const reply = terms.dialect.replyIn(line.toString("latin1"), this.command?.tag);
      // What begins between two commands belongs to neither.
      const isOwed = this.command?.isOver === false;
      const pass = (bytes: Buffer): Promise<void> =>
        isOwed ? this.answer(bytes, endsLine(bytes) ? reply : {}) : client.write(bytes);
      while (line) {
        const end = await copyLine(server, line, pass);
        const literal = reply.isText ? undefined : terms.dialect.literalAfter(end);
        if (!literal) break;
        await copy(server, literal.size, pass);
        line = await server.line();
      }
    }
    this.close();
  }

  /** Passes on a part of the current command's answer, as far as its fault allows. */
  private async answer(bytes: Buffer, { prompt, status }: Reply): Promise<void> {
    const { command, client } = this;
    if (!command || this.over.signal.aborted) return;
    const { passage } = command;
    // Prompts pass whatever the fault, or the server would never get to do the work.
    if (prompt) command.ask(prompt);
    else if (passage.fault?.loseReply) {
      if (status !== undefined) this.close();
      return;
    } else if (bytes.length > command.room) {
      passage.bytes += command.room;
      void client.write(bytes.subarray(0, command.room));
      this.close();
      return;
    } else command.room -= bytes.length;

    passage.bytes += bytes.length;
    const written = client.write(bytes);
    if (status !== undefined) {
      passage.status = status;
      if (status === this.terms.dialect.agreed) this.changeStream(command.name);
      command.end();
    }
    await written;
  }

  private changeStream(name: string): void {
    if (name === "STARTTLS") {
      this.client.startTls(this.terms.secureClient);
      this.server.startTls(this.terms.secureServer);
    } else if (name === "COMPRESS") for (const peer of [this.client, this.server]) peer.startCompression();
  }

  /** The client still gets what has been written to it. */
  private close(): void {
    if (this.over.signal.aborted) return;
    this.over.abort();
    this.command?.end();
    this.server.destroy();
    this.client.close();
  }
}

type Sink = (bytes: Buffer) => Promise<void>;

/** Gives the last piece of the line that begins with `first`. */
async function copyLine(from: Peer, first: Buffer, to: Sink): Promise<string> {
  for (let piece: Buffer | undefined = first; piece; piece = await from.line()) {
    await to(piece);
    if (endsLine(piece)) return piece.toString("latin1");
  }
  throw new Error("The connection has ended within a line.");
}

async function copy(from: Peer, size: number, to: Sink): Promise<void> {
  for (let left = size, bytes; left > 0 && (bytes = await from.bytes(left)); left -= bytes.length)
    await to(bytes);
}
