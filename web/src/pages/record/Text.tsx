import { titled } from "@/format";
import { Prose } from "@/ui";
import type { WholeRecord } from "./query";

/** A document's text. It scrolls, so that its keywords and matches stay within reach. */
export function Text({ record }: { record: WholeRecord }) {
  return record.values
    .filter(({ type, text }) => type === "document" && text)
    .map(({ field, text }) => (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard must be able to do
      <section key={field} className="panel record-text" aria-label={titled(field)} tabIndex={0}>
        {text?.split("\n").map((line, place) => (
          <p key={place}>
            <Prose text={line} />
          </p>
        ))}
      </section>
    ));
}
