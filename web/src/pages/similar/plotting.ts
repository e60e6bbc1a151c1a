import type { Match, PlottedRecord } from "./queries";

export interface PlotProps {
  field: string;
  subject: PlottedRecord;
  matches: Match[];
}

export const valueIn = (record: PlottedRecord, field: string) => record.values.find((value) => value.field === field);
