import { ApiError, send } from "@/api/http";
import { href } from "@/router";

interface FieldReport {
  name: string;
  type: string;
  scheme: string | null;
  columns: string[];
  read: number;
  missing: number;
  unreadable: number;
}

export interface CollectionReport {
  collection: string;
  idColumn: string;
  titleColumn: string | null;
  image: string | null;
  link: string | null;
  public: boolean;
  columns: string[];
  samples: { column: string; values: string[] }[];
  added: number;
  updated: number;
  unchanged: number;
  missingCount: number;
  conflictCount: number;
  fields: FieldReport[];
  unreadableCount: number;
  unreadable: { row: number; column: string; text: string; cause: string }[];
  unmatchedCount: number;
  unmatched: { field: string; term: string; records: number }[];
  episodes: { added: number; updated: number; unchanged: number } | null;
  steps: number;
  actions: number;
}

export interface Report {
  schemes: { scheme: string; added: number; changed: number; conflicts: string[] }[];
  collections: CollectionReport[];
  notes: string[];
}

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

/** What was changed after looking at the inferred definition. */
export interface Choices {
  name?: string;
  id?: string;
  title?: string;
  public?: boolean;
  fields?: Record<string, { type: string; column?: string; scheme?: string } | null>;
}

/** Send a file to be imported, or only read. The server answers in lines of JSON: progress, and then a report. */
export async function upload(
  file: File,
  { fields, public: open, ...names }: Choices,
  dryRun: boolean,
  onProgress: (progress: Progress) => void,
): Promise<Report> {
  const url = href("/api/import", {
    ...names,
    fileName: file.name,
    fields: JSON.stringify(fields),
    public: JSON.stringify(open),
    dryRun: String(dryRun),
  });
  const response = await send(url, { method: "POST", body: file });
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const { progress, report, errors } of lines.map((line) => JSON.parse(line))) {
      if (errors) throw new ApiError(errors[0]);
      if (report) return report;
      onProgress(progress);
    }
  }
  throw new ApiError({ message: "The connection ended early. Reload this page to see whether the import finished." });
}
