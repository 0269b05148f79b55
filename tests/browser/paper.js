// A page as the browser prints it to A4, read back by Poppler. Places are in points from a sheet's top left corner.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

const poppler = (program, ...args) => execFileSync(program, args, { maxBuffer: 1 << 26 });

export class Paper {
  static async of(page) {
    const file = `${page.name}.pdf`;
    writeFileSync(file, await page.driver.printToA4(), "base64");
    return new Paper(file);
  }

  // Each of the `words` is { text, sheet, left, right, y }.
  constructor(file) {
    this.file = file;
    this.text = String(poppler("pdftotext", "-layout", file, "-")).normalize("NFKC"); // That parts the ligatures.
    this.words = String(poppler("pdftotext", "-bbox", file, "-"))
      .split("<page ")
      .flatMap((markup, sheet) =>
        [...markup.matchAll(/<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</g)].map(
          ([, left, top, right, bottom, text]) => ({
            text,
            sheet,
            left: Number(left),
            right: Number(right),
            y: (Number(top) + Number(bottom)) / 2,
          }),
        ),
      );
  }

  // Red, green and blue of each point along the line of that word, from the sheet's left edge.
  coloursAlong({ sheet, y }) {
    const line = ["-f", sheet, "-l", sheet, "-r", 72, "-x", 0, "-y", Math.floor(y), "-W", 590, "-H", 1];
    const bytes = poppler("pdftoppm", ...line.map(String), this.file).subarray(-3 * 590);
    return Array.from({ length: 590 }, (_, x) => [...bytes.subarray(3 * x, 3 * x + 3)]);
  }
}
