import { links, navigate } from "@/router";
import { Input } from "@/ui";
import { slug } from "./concept";
import { EditDialog, useValues } from "./form";

export function NewScheme({ onClose }: { onClose: () => void }) {
  const [values, bind] = useValues({ title: "", language: "en" });
  const scheme = slug(values.title);
  return (
    <EditDialog
      title="A new scheme"
      {...{ scheme, onClose }}
      edits={[{ createScheme: values }]}
      onMade={() => navigate(links.concept(scheme))}
    >
      <Input
        label="Title"
        required
        {...bind("title")}
        hint="To start from a SKOS file or a spreadsheet, import it on the home page instead."
      />
      <Input label="Main language" required {...bind("language")} />
    </EditDialog>
  );
}
