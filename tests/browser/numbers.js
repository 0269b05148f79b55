// The numbers of the JSON report, spelled as the page should under "Exact numbers".
export const seconds = value => (value === null ? "\u2013" : `${value.toFixed(9)} s`);
export const whole = value => (value === null ? "\u2013" : value.toLocaleString("en-US"));
export const percent = share => `${(100 * share).toFixed(7)} %`;
export const signed = (value, spell) => (value > 0 ? "+" : "") + spell(value);

// For rows whose order is not what is checked.
export const sorted = rows => rows.map(row => row.join("|")).sort();

// The times in seconds that a text holds, such as "--from 1 --to 2.5".
export const numbersIn = text => text.match(/\d+(\.\d+)?/g).map(Number);
