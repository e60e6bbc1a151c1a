/** How pinning, dropping and swapping a step change what is asked for. */
import { toggled } from "@/lists";
import type { Brief } from "./queries";

export const pinned = (brief: Brief, id: string, on: boolean): Brief => ({
  require: toggled(brief.require, id, on),
  exclude: toggled(brief.exclude, id, false),
});

/** An earlier swap would hold the other steps in place, so it ends here, and what it took out stays out. */
function released({ require, exclude, swap }: Brief, id: string): Brief {
  return {
    require: toggled(require, id, false),
    exclude: swap ? toggled(exclude, swap.step, true) : exclude,
    swap: undefined,
  };
}

export function dropped(brief: Brief, id: string): Brief {
  const rest = released(brief, id);
  return { ...rest, exclude: toggled(rest.exclude, id, true) };
}

export const swapped = (brief: Brief, pathway: string[], step: string): Brief => ({
  ...released(brief, step),
  swap: { pathway, step },
});
