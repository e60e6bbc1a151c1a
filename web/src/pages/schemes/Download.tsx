import { useMutation } from "@tanstack/react-query";
import { download } from "@/api/http";
import { FormDialog, Options, Select } from "@/ui";
import { useValues } from "./form";

const FORMATS = {
  xlsx: "Excel, to edit and import again",
  csv: "CSV",
  ttl: "SKOS as Turtle",
  rdf: "SKOS as RDF/XML",
  jsonld: "SKOS as JSON-LD",
  nt: "SKOS as N-Triples",
};

export function Download({ scheme, onClose }: { scheme: string; onClose: () => void }) {
  const [{ format }, bind] = useValues({ format: "xlsx" });
  const name = `${scheme}.${format}`;
  const save = useMutation({
    mutationFn: () => download(name, `/api/schemes/${encodeURIComponent(name)}`),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Download this scheme"
      onClose={onClose}
      onSubmit={() => save.mutate()}
      action={save.isPending ? "Preparing…" : "Download"}
      job={save}
    >
      <Select label="Format" {...bind("format")}>
        <Options of={FORMATS} />
      </Select>
    </FormDialog>
  );
}
