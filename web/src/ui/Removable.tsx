import { Icon } from "./Icon";

/** A choice that a click takes back. */
export function Removable({ onRemove, children }: { onRemove: () => void; children: string }) {
  return (
    <button type="button" className="chip accent" aria-label={`Remove: ${children}`} onClick={onRemove}>
      {children}
      <Icon name="close" />
    </button>
  );
}
