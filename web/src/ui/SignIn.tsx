import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { json, send } from "@/api/http";
import { changeToken } from "@/api/session";
import { FormDialog } from "./Dialog";
import { Input } from "./inputs";

const ASKED = "kinpath.sign-in";

export const askToSignIn = () => dispatchEvent(new Event(ASKED));

async function signIn(typed: string) {
  const secret = encodeURI(typed.trim().replace(/^.*#token=/, ""));
  await send("/graphql", json({ query: "{ viewer { name } }" }), secret);
  changeToken(secret);
}

export function SignInDialog() {
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState("");
  const attempt = useMutation({ mutationFn: signIn });
  useEffect(() => {
    const show = () => setOpen(true);
    addEventListener(ASKED, show);
    return () => removeEventListener(ASKED, show);
  }, []);
  if (!open) return null;
  return (
    <FormDialog
      title="Sign in"
      onClose={() => setOpen(false)}
      onSubmit={() => attempt.mutate(typed)}
      action="Sign in"
      job={attempt}
    >
      <p className="muted">
        If you started Kinpath, open the sign-in link that it printed. Otherwise, ask whoever runs it for a token.
      </p>
      <Input
        label="Token or sign-in link"
        type="password"
        required
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </FormDialog>
  );
}
