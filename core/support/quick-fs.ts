// The calls of node:fs/promises for paths and for our own small records, of which one reset makes some two hundred.
// The thread pool would cost several times as much as each call itself.
import fs from "node:fs";

function atOnce(call: (...args: never[]) => unknown): unknown {
  return (...args: never[]) => new Promise((resolve) => resolve(call(...args)));
}

export const access = atOnce(fs.accessSync) as typeof fs.promises.access;
export const readdir = atOnce(fs.readdirSync) as typeof fs.promises.readdir;
export const readFile = atOnce(fs.readFileSync) as typeof fs.promises.readFile;
export const readlink = atOnce(fs.readlinkSync) as typeof fs.promises.readlink;
export const realpath = atOnce(fs.realpathSync.native) as typeof fs.promises.realpath;
export const stat = atOnce(fs.statSync) as typeof fs.promises.stat;
export const symlink = atOnce(fs.symlinkSync) as typeof fs.promises.symlink;
export const unlink = atOnce(fs.unlinkSync) as typeof fs.promises.unlink;
