import { type Collection, useWorkspace } from "@/api/workspace";

/** The schemes that the collection uses, the weightiest first, and then the others if `all` is set. */
export function useSchemesFor({ fields }: Collection, all: boolean): string[] {
  const { schemes } = useWorkspace();
  const used = fields.toSorted((a, b) => b.weight - a.weight).flatMap(({ scheme }) => scheme ?? []);
  return [...new Set([...used, ...(all ? schemes.map(({ id }) => id) : [])])];
}
