import Papa from "papaparse";

interface Rating {
  first: string;
  second: string;
  rating: number;
}

/** Rows of two concepts and a number, as a spreadsheet copies them. A heading, and a row with no rating, are skipped. */
export function readRatings(text: string): Rating[] {
  const separator = ["\t", ";"].find((each) => text.trim().split("\n")[0]?.includes(each)) ?? ",";
  const rows = Papa.parse<string[]>(text, { delimiter: separator, skipEmptyLines: "greedy" }).data;
  return rows.flatMap((cells, place) => {
    const [first = "", second = "", written = "", ...more] = cells.map((cell) => cell.trim());
    const rating = Number(written.replace(",", "."));
    if (place === 0 && Number.isNaN(rating)) return [];
    if (!first || !second || more.some(Boolean) || !Number.isFinite(rating))
      throw new Error(`Row ${place + 1}, “${cells.join(" | ")}”, should be two concepts and then a number.`);
    return written ? [{ first, second, rating }] : [];
  });
}
