import { type Collection, hasTimelines, hasTopics } from "@/api/workspace";
import { Select } from "@/ui";
import type { Task } from "./setup";

export function TaskChoice({
  collection,
  value,
  onChange,
}: {
  collection: Collection;
  value: Task;
  onChange: (task: Task) => void;
}) {
  const people = hasTimelines(collection);
  if (!people && !hasTopics(collection)) return null;
  return (
    <Select label="What to test" value={value} onChange={({ target }) => onChange(target.value as Task)}>
      <option value="SIMILAR">More like this</option>
      {people && <option value="PEOPLE_LIKE_ME">People like me</option>}
      {hasTopics(collection) && <option value="SEARCH">Search by topic</option>}
    </Select>
  );
}
