import { changeToken } from "@/api/session";
import type { Workspace } from "@/api/workspace";
import { pages } from "@/pages";
import { Link, usePath } from "@/router";
import { toggleTheme, useTheme } from "@/theme";
import { Button, centred, Icon } from "@/ui";
import { askToSignIn } from "@/ui/SignIn";

export function Masthead({ workspace }: { workspace?: Workspace }) {
  const path = usePath();
  const dark = useTheme() === "dark";
  return (
    <header className="masthead">
      <Link to="/" className="brand">
        <img src="/icon.svg" alt="" width={28} height={28} />
        Kinpath
      </Link>
      <nav aria-label="Pages">
        {pages
          .filter((page) => workspace && page.shown(workspace))
          .map((page) => (
            <Link key={page.path} to={page.path} {...(page.path === path && { "aria-current": "page", ref: centred })}>
              <Icon name={page.icon} />
              {page.label}
            </Link>
          ))}
      </nav>
      <div className="masthead-tools">
        <Button
          variant="quiet"
          icon={dark ? "sun" : "moon"}
          label={dark ? "Use light colours" : "Use dark colours"}
          onClick={toggleTheme}
        />
        {workspace?.viewer.signedIn ? (
          <Button variant="quiet" title={`Signed in as ${workspace.viewer.name}`} onClick={() => changeToken(null)}>
            Sign out
          </Button>
        ) : (
          <Button onClick={askToSignIn}>Sign in</Button>
        )}
      </div>
    </header>
  );
}
