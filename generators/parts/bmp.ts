const HEADER_SIZE = 54;

/** A 24-bit BMP from RGB pixels. sharp cannot write the format. */
export function encodeBmp(rgb: Buffer, width: number, height: number): Buffer {
  const rowSize = Math.ceil((width * 3) / 4) * 4;
  const bmp = Buffer.alloc(HEADER_SIZE + rowSize * height);
  bmp.write("BM");
  bmp.writeUInt32LE(bmp.length, 2);
  bmp.writeUInt32LE(HEADER_SIZE, 10);
  bmp.writeUInt32LE(40, 14); // size of the info header
  bmp.writeInt32LE(width, 18);
  bmp.writeInt32LE(height, 22);
  bmp.writeUInt16LE(1, 26); // planes
  bmp.writeUInt16LE(24, 28); // bits per pixel
  bmp.writeUInt32LE(rowSize * height, 34);
  // Rows go from the bottom up, and each pixel from blue to red.
  for (let y = 0; y < height; y++) {
    const row = bmp.subarray(bmp.length - (y + 1) * rowSize);
    rgb.copy(row, 0, y * width * 3, (y + 1) * width * 3);
    for (let x = 0; x < width * 3; x += 3) [row[x], row[x + 2]] = [row[x + 2] ?? 0, row[x] ?? 0];
  }
  return bmp;
}
