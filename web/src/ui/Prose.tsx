/** A document's text, whose headings and stressed terms are stored between marks. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(/^#+ (.*)$|\*\*([^*\n]+)\*\*/m);
  return parts.map((part, place) => (place % 3 && part ? <b key={place}>{part}</b> : part));
}
