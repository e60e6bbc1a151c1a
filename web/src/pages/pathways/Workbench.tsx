import { type ReactNode, useMemo } from "react";
import { useQuery } from "@/api/client";
import type { Field } from "@/api/workspace";
import { setParams, useParams, useTab } from "@/router";
import { Aside, Button, PageHeader, Tabs, useSettled } from "@/ui";
import { Handout } from "./Handout";
import { Alike, WhatNext } from "./Others";
import { Plans } from "./Plans";
import { type Action, type Brief, type Client, PlansQuery, privately } from "./queries";
import { TradeOff } from "./TradeOff";

const TABS = [
  { id: "plan", label: "The plan" },
  { id: "next", label: "What next" },
  { id: "alike", label: "People like them" },
  { id: "budget", label: "What a budget buys" },
] as const;

interface Props {
  /** The client's name, if they are on file. */
  name?: string;
  lede: string;
  switcher: ReactNode;
  client: Client;
  brief: Brief;
  setBrief: (brief: Brief) => void;
  fields: Field[];
  actions: Action[];
  /** Who the client is. */
  children: ReactNode;
}

export function Workbench({ name, lede, switcher, brief, setBrief, fields, actions, children, ...given }: Props) {
  const params = useParams();
  const tab = useTab(TABS);
  const text = JSON.stringify([given.client, brief]);
  const settled = useSettled(text);
  const [client, asked] = useMemo(() => JSON.parse(settled) as [Client, Brief], [settled]);
  const query = useQuery(PlansQuery, { ...asked, ...client }, privately(client));
  const stale = query.isPlaceholderData || text !== settled;
  const plans = query.error ? undefined : query.data?.recommendPathways;
  const chosen = plans?.[Number(params.get("plan"))] ? Number(params.get("plan")) : 0;
  const plan = plans?.[chosen];

  function change(changed: Brief) {
    if (chosen) setParams({ plan: null }, { replace: true });
    setBrief({ ...brief, ...changed });
  }

  const shared = { client, brief, change, actions };
  const print = (
    <Button variant="primary" disabled={!plan || stale} onClick={() => window.print()}>
      Print this plan
    </Button>
  );
  return (
    <>
      <div className="pathways-screen">
        <PageHeader
          eyebrow="Pathways"
          title={`A plan for ${name ?? "a new client"}`}
          graphql={!!client.to}
          actions={
            <>
              {switcher}
              {print}
            </>
          }
        >
          {lede}
        </PageHeader>
        <div className="with-sidebar">
          <Aside label="About the client">{children}</Aside>
          <Tabs label="Results" tabs={TABS} value={tab} onChange={(id) => setParams({ tab: id })}>
            {tab === "plan" && (
              <Plans
                {...{ ...shared, plans, chosen }}
                query={{ error: query.error, refetch: query.refetch, isPlaceholderData: stale }}
                reset={() => setBrief({})}
              />
            )}
            {tab === "next" && <WhatNext {...shared} />}
            {tab === "alike" && <Alike {...shared} fields={fields} plan={plan} />}
            {tab === "budget" && <TradeOff {...shared} />}
          </Tabs>
        </div>
      </div>
      {plan && <Handout plan={plan} name={name} />}
    </>
  );
}
