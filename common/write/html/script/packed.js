// Reads the strings of numbers that packed.c writes.

const DIGIT_VALUES = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, value) => {
  DIGIT_VALUES[digit.charCodeAt(0)] = value;
});

export class Unpacker {
  constructor(text) {
    this.text = text;
    this.at = 0;
  }

  get more() {
    return this.at < this.text.length;
  }

  next() {
    for (let number = 0, scale = 1; ; scale *= 32) {
      const digit = DIGIT_VALUES[this.text.charCodeAt(this.at++)];
      number += (digit & 31) * scale;
      if (digit < 32) return number;
    }
  }

  nextSigned() {
    const number = this.next();
    return number % 2 ? -(number - 1) / 2 : number / 2;
  }
}

// A list of what `read` makes of the numbers, for as long as there are any.
export function unpack(text, read) {
  const items = [];
  for (const numbers = new Unpacker(text); numbers.more;) items.push(read(numbers));
  return items;
}
