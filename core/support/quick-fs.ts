// The calls of node:fs/promises for paths and for our own small records, of which one reset makes some two hundred.
// The thread pool would cost several times as much as each call itself.
import fs from "node:fs";

function atOnce<F>(call: (...args: never[]) => unknown): F {
  return ((...args: never[]) => new Promise((resolve) => resolve(call(...args)))) as F;
}

export const lstat: typeof fs.promises.lstat = atOnce(fs.lstatSync);
export const readdir: typeof fs.promises.readdir = atOnce(fs.readdirSync);
export const readFile: typeof fs.promises.readFile = atOnce(fs.readFileSync);
export const readlink: typeof fs.promises.readlink = atOnce(fs.readlinkSync);
export const realpath: typeof fs.promises.realpath = atOnce(fs.realpathSync.native);
export const stat: typeof fs.promises.stat = atOnce(fs.statSync);
export const symlink: typeof fs.promises.symlink = atOnce(fs.symlinkSync);
export const unlink: typeof fs.promises.unlink = atOnce(fs.unlinkSync);
