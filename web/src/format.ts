export const number = (value: number) => value.toLocaleString("en-GB");
export const percent = (share: number) => `${Math.round(share * 100)}%`;

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** A field's or a collection's name as a heading: `date_made` becomes "Date made". */
export function titled(name: string): string {
  const words = name.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The least of 1, 2, 5, 10, 20... that divides `span` into at most `parts`. */
export function roundStep(span: number, parts: number): number {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return power * ([1, 2, 5].find((step) => step * power * parts >= span) ?? 10);
}
