export * from "./builders/dav.js";
export * from "./builders/file.js";
export * from "./builders/label.js";
export * from "./builders/mail.js";
export * from "./builders/note.js";
