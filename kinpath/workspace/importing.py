"""Bringing files in, and writing them out."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from kinpath.access import Role
from kinpath.curation.collections import leftovers
from kinpath.curation.importing.planning import PlannedImport, Request, Source, plan_import
from kinpath.curation.importing.publishing import with_privacy
from kinpath.curation.importing.reports import ImportReport
from kinpath.curation.importing.sources import read_source
from kinpath.curation.importing.tables import Overrides
from kinpath.curation.importing.uploads import from_upload
from kinpath.curation.pathways.exporting import with_pathways
from kinpath.errors import BadFile
from kinpath.graph.plans import Plan
from kinpath.loaders import exports
from kinpath.loaders.recipes.writing import save_recipe
from kinpath.progress import Progress, silent
from kinpath.queries.snapshot import Snapshot
from kinpath.workspace.door import Door, FilePath


class ImportCalls(Door):
    def import_file(
        self,
        path: FilePath,
        *,
        name: str | None = None,
        public: bool | None = None,
        dry_run: bool = False,
        delete_missing: bool = False,
        as_edits: bool | None = None,
        comment: str = "",
        progress: Progress = silent,
    ) -> ImportReport:
        """Import a recipe, a table or a SKOS file as one revision, or none if nothing changes.

        For a new table with no recipe, one is inferred and saved in the workspace's `recipes` folder. `public`
        sets the collection's privacy; without it a recipe decides, and a table leaves it as it is, or private. With
        `as_edits`, all that differs in a scheme's file counts as a curator's edits; with False, as a publisher's next
        version. By default only the edited cells of a spreadsheet that Kinpath exported count as edits.
        """
        self.principal.require(Role.OWNER, "import a file by its path")
        request = Request(Path(path).expanduser(), name, self._whole(), self.settings, progress)
        source = read_source(replace(request, folder=self._keeper.folder, dry_run=dry_run))
        source = with_privacy(source, request, public)
        report = self._import(replace(source, as_edits=as_edits), dry_run, delete_missing, comment, progress)
        if source.tidy:
            source.tidy()
        if source.recipe is None or report.change.revision is None:
            return report
        try:
            return replace(report, recipe_path=str(save_recipe(self._keeper.folder, *source.recipe)))
        except (OSError, BadFile) as error:
            return replace(report, notes=(*report.notes, f"The import is done, but its recipe is not saved: {error}"))

    def import_upload(
        self,
        file_name: str,
        data: bytes,
        *,
        name: str | None = None,
        fields: Mapping[str, Mapping[str, object] | None] | None = None,
        id: str | None = None,
        title: str | None = None,
        public: bool | None = None,
        dry_run: bool = False,
        delete_missing: bool = False,
        as_edits: bool | None = None,
        comment: str = "",
        progress: Progress = silent,
    ) -> ImportReport:
        """Import the bytes of a table or a SKOS file.

        `fields` changes the inferred or stored fields: by name, options as in a recipe, or None to remove the field.
        """
        self.principal.require(Role.ADMIN, "import a file")
        request = Request(Path(file_name), name, self._whole(), self.settings, progress)
        source = from_upload(request, data, Overrides(id=id, title=title, public=public, fields=fields or None))
        return self._import(replace(source, as_edits=as_edits), dry_run, delete_missing, comment, progress)

    def export(self, name: str, to: FilePath, *, kind: exports.Kind | None = None) -> exports.Exported:
        """Write a collection or a scheme in the format that `to` ends in. `kind` says which, if both have the name."""
        self.principal.require(Role.OWNER, "export to a path")
        seen = self._seen()
        return with_pathways(seen, exports.export(seen, name, Path(to).expanduser(), kind))

    def _import(
        self, source: Source, dry_run: bool, delete_missing: bool, comment: str, progress: Progress
    ) -> ImportReport:
        planned: list[PlannedImport] = []
        cleared: list[str] = []

        def planner(snapshot: Snapshot) -> Plan:
            planned[:] = [
                plan_import(snapshot, source, self.settings, delete_missing=delete_missing, progress=progress)
            ]
            if not cleared and (left := leftovers.not_to_inherit(self._keeper.store, snapshot, planned[0].plan)):
                cleared.append(leftovers.in_words(left))  # a second planning would find the grants gone
            return planned[0].plan

        change = self._write(planner, preview=dry_run, comment=comment, progress=progress)
        return ImportReport(
            change=change,
            dry_run=dry_run,
            schemes=planned[0].schemes,
            collections=planned[0].collections,
            notes=(*planned[0].notes, *cleared),
            recipe=source.recipe[1] if source.recipe else None,
        )
