import "./import.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { refresh } from "@/api/client";
import { links, navigate } from "@/router";
import { Button, Icon, Notice, toast } from "@/ui";
import { Definition, Name } from "./Definition";
import { Findings } from "./Findings";
import { type Choices, type Progress, type Report, upload } from "./upload";

interface Job {
  file: File;
  choices: Choices;
  dryRun: boolean;
}

function nextPage({ collections: [first] }: Report): string {
  if (!first) return "/";
  return (first.actions ? links.pathways : first.episodes ? links.people : links.browse)(first.collection);
}

/** Choose a file, review what a dry run found, and import it. */
export default function Importer() {
  const [review, setReview] = useState<{ inferred: Report; latest: Report }>();
  const [progress, setProgress] = useState<Progress>();
  const job = useMutation({
    mutationFn: ({ file, choices, dryRun }: Job) => upload(file, choices, dryRun, setProgress),
    onMutate: () => setProgress(undefined),
    async onSuccess(report, { file, dryRun }) {
      if (dryRun) return setReview((last) => ({ inferred: last?.inferred ?? report, latest: report }));
      await refresh();
      const another = { label: "Import another", run: () => navigate("/import") };
      toast(`Imported ${file.name}.`, report.collections.length ? another : undefined);
      startAgain(); // on the home page, this stays on show for the next file
      navigate(nextPage(report));
    },
  });

  function startAgain() {
    setReview(undefined);
    job.reset();
  }

  const status = (
    <>
      {job.isPending && (
        <label className="stack tight small muted">
          {progress?.stage ?? "Sending the file"}…
          <progress className="import-progress" max={progress?.total || 1} value={progress?.done || undefined} />
        </label>
      )}
      {job.error && <Notice tone="danger">{job.error.message}</Notice>}
    </>
  );
  if (!review || !job.variables) {
    return (
      <div className="stack">
        <DropZone disabled={job.isPending} onFile={(file) => job.mutate({ file, choices: {}, dryRun: true })} />
        {status}
      </div>
    );
  }
  const { file, choices } = job.variables;
  const [inferred] = review.inferred.collections;
  const [latest] = review.latest.collections;
  const [scheme, ...otherSchemes] = review.latest.schemes;
  const onChange = (changed: Choices) => job.mutate({ file, choices: { ...choices, ...changed }, dryRun: true });

  return (
    <div className="stack" aria-busy={job.isPending}>
      <h2>Check {file.name} before it goes in</h2>
      <Findings report={review.latest} />
      {inferred && latest && (
        <fieldset disabled={job.isPending}>
          {/* Choices about columns would make the server read a file of steps or episodes as one of records. */}
          {inferred.actions || inferred.episodes ? (
            <Name
              of="collection"
              name={latest.collection}
              {...{ choices, onChange }}
              hint="To add to people who are already here, give the name of their collection."
            />
          ) : (
            <Definition {...{ inferred, latest, choices, onChange }} />
          )}
        </fieldset>
      )}
      {scheme && !latest && !otherSchemes.length && (
        <fieldset disabled={job.isPending}>
          <Name
            of="scheme"
            name={scheme.scheme}
            {...{ choices, onChange }}
            hint="To update a scheme that is already here, give its name."
          />
        </fieldset>
      )}
      <div className="import-actions stack">
        {status}
        <div className="row">
          <Button
            variant="primary"
            icon="upload"
            disabled={job.isPending}
            onClick={() => job.mutate({ file, choices, dryRun: false })}
          >
            Import
          </Button>
          <Button disabled={job.isPending} onClick={startAgain}>
            Choose another file
          </Button>
        </div>
      </div>
    </div>
  );
}

function DropZone({ onFile, disabled }: { onFile: (file: File) => void; disabled: boolean }) {
  const [over, setOver] = useState(false);
  return (
    <label
      className="import-drop"
      data-over={over}
      onDragEnter={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={() => setOver(false)}
    >
      <Icon name="upload" />
      <strong>Drop a file here, or choose one</strong>
      <span className="muted">
        A spreadsheet or CSV file of records, of a thesaurus, or of the steps that people took; or a SKOS file. Bring
        people before their steps. Nothing is stored until you have checked it.
      </span>
      <input
        type="file"
        disabled={disabled}
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = ""; // so that the same file can be chosen again once it is mended
        }}
      />
    </label>
  );
}
