import { createCipheriv, createHash } from "node:crypto";

interface Security {
  readonly encryptionKey: Uint8Array;
  getEncryptFn(object: number, generation: number): (plain: Uint8Array) => Uint8Array;
}

const md5 = (...pieces: Uint8Array[]): Buffer => createHash("md5").update(Buffer.concat(pieces)).digest();

/**
 * Replaces the AES-128 step of one document (ISO 32000-1, 7.6.2). pdfkit draws each initialisation vector at random
 * and has no option for it. Here it comes from the content.
 */
export function makeAesRepeatable(pdf: PDFKit.PDFDocument): void {
  const security = (pdf as unknown as { _security: Security })._security;
  security.getEncryptFn = (object, generation) => {
    const id = Buffer.alloc(5);
    id.writeUIntLE(object, 0, 3);
    id.writeUInt16LE(generation, 3);
    const key = md5(security.encryptionKey, id, Buffer.from("sAlT"));
    return (plain) => {
      const vector = md5(key, plain);
      const cipher = createCipheriv("aes-128-cbc", key, vector);
      return Buffer.concat([vector, cipher.update(plain), cipher.final()]);
    };
  };
}
