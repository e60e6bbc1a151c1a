"""Who is asking, and what that allows. Reads are cut down to this in one place: `Snapshot.seen_by`."""

from dataclasses import dataclass
from enum import StrEnum

from kinpath.errors import Forbidden, Unauthenticated


class Role(StrEnum):
    """Each role can do all that the ones before it can."""

    PUBLIC = "public"
    VIEWER = "viewer"
    EDITOR = "editor"
    CURATOR = "curator"
    ADMIN = "admin"
    OWNER = "owner"

    def includes(self, other: Role) -> bool:
        order = list(Role)
        return order.index(self) >= order.index(other)


@dataclass(frozen=True)
class Principal:
    name: str
    role: Role
    collections: frozenset[str] = frozenset()
    """The collections granted to a viewer, an editor or a curator."""

    @property
    def sees_everything(self) -> bool:
        return self.role in (Role.ADMIN, Role.OWNER)

    def granted(self, collection: str) -> bool:
        return self.sees_everything or collection in self.collections

    def require(self, role: Role, action: str, *, collection: str | None = None) -> None:
        """Refuse `action`, worded to follow "to", without at least `role` and a grant of any `collection`."""
        if not self.role.includes(role):
            if role is Role.OWNER:
                raise Forbidden(f"Only the workspace's owner can {action}, from the command line or Python.")
            refusal = Unauthenticated if self.role is Role.PUBLIC else Forbidden
            raise refusal(f"You need a token with the role {role} to {action}.")
        if collection is not None and not self.granted(collection):
            raise Forbidden(f"Your token needs a grant of the collection {collection!r} to {action}.")


ANONYMOUS = Principal("anonymous", Role.PUBLIC)
OWNER = Principal("owner", Role.OWNER)
