import type { ReactNode } from "react";

const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

export function Notice({ tone, children }: { tone?: "warning" | "danger"; children: ReactNode }) {
  return (
    <div className={`notice ${tone ?? ""}`} {...(tone === "danger" && { role: "alert", ref: reveal })}>
      {children}
    </div>
  );
}
