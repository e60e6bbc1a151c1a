import { type CSSProperties, useState } from "react";
import { hasDocuments, ofPeople, useWorkspace } from "@/api/workspace";

const PAPERS = 5;
const TINTS = 6;
const LONGEST_ID = 12;

const hash = (text: string) => [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 7);

/** A record's picture or else a patterned paper, like a book's cover. People and documents get no paper. */
export function Plate({
  record,
}: {
  record: { collection: string; id: string; title: string; image?: string | null };
}) {
  const collection = useWorkspace().collections.find(({ id }) => id === record.collection);
  const [failed, setFailed] = useState<string>();
  const { id, image, title } = record;
  if (image && failed !== image) {
    return (
      <div className="plate">
        <img src={image} alt="" loading="lazy" onError={() => setFailed(image)} />
      </div>
    );
  }
  if (collection && (ofPeople(collection) || hasDocuments(collection))) return null;
  const seed = hash(title + id);
  const style = { "--tint": `var(--field-${seed % TINTS})` } as CSSProperties;
  return (
    <div className={`plate paper paper-${seed % PAPERS}`} style={style} aria-hidden="true">
      <span data-initial={/[\p{L}\p{N}]/u.exec(title)?.[0].toUpperCase()} data-id={id.length > LONGEST_ID ? "" : id} />
    </div>
  );
}
