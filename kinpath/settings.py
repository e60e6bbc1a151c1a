"""Every setting, with its default and help. Each is read from the environment as `KINPATH_<NAME>`."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from kinpath.errors import BadInput, OverLimit

MEGABYTE = 1 << 20


def _setting(default: int | str, help: str, *, secret: bool = False) -> Any:
    return field(default=default, metadata={"help": help}, repr=not secret)


@dataclass(frozen=True, kw_only=True)
class Settings:
    neo4j_uri: str = _setting("", "The Neo4j to keep the graph in. Empty means the embedded store.")
    neo4j_user: str = _setting("neo4j", "The Neo4j user.")
    neo4j_password: str = _setting("", "That user's password.", secret=True)
    neo4j_database: str = _setting("", "The Neo4j database. Empty means the user's home database.")
    neo4j_wait_seconds: int = _setting(5, "How long to keep trying a Neo4j that does not answer.")
    store_buffer_megabytes: int = _setting(2048, "The most memory that the embedded store uses during a large job.")
    open_wait_seconds: int = _setting(10, "How long to wait for another command to finish with the embedded store.")
    max_file_megabytes: int = _setting(1024, "The largest file to import, counted after decompression.")
    max_table_cells: int = _setting(200_000_000, "The most cells in one table: rows times columns, empty or not.")
    max_listed: int = _setting(200, "The most cells, terms or ids in each list of an import's report. All are counted.")
    max_edits: int = _setting(1_000, "The most edits to a scheme in one change.")
    max_episodes: int = _setting(2_000, "The most episodes in one timeline.")
    max_matrix_timelines: int = _setting(10_000, "The most timelines in a distance matrix.")
    max_clustered_timelines: int = _setting(1_000, "Past this many, typical timelines are chosen from a sample.")
    max_pathway_steps: int = _setting(5_000, "The most steps in one person's past pathway.")
    max_step_pairs: int = _setting(50_000_000, "The most times that one step follows another in a collection.")
    max_actions: int = _setting(2_000, "The most actions in a collection that pathways are learned from.")
    max_solver_seconds: int = _setting(30, "The longest search for pathways. A longer time limit is cut to this.")
    max_solver_actions: int = _setting(20_000, "The most actions to choose a pathway from.")
    max_solver_pathways: int = _setting(100, "The most alternatives, or budgets to compare, in one request.")
    max_exact_actions: int = _setting(500, "The most actions that the exact method, an integer program, takes.")
    max_graph_nodes: int = _setting(2_000, "The most nodes around the centre of a neighbourhood, or in a saved view.")
    max_graph_edges: int = _setting(20_000, "The most links in a neighbourhood, a view or a GraphML document.")
    max_graph_steps: int = _setting(100, "The deepest neighbourhood, and the longest path that is searched for.")
    max_analysis_size: int = _setting(600_000, "The most nodes and links together, for centrality or communities.")
    max_louvain_size: int = _setting(50_000, "Past this many nodes and links, communities use label propagation.")
    betweenness_steps: int = _setting(3_000_000, "The nodes and links that betweenness visits before it samples.")
    max_saved_views: int = _setting(200, "The most views of the graph that one author keeps.")
    max_reconciled_terms: int = _setting(100, "The most terms in one batch to reconcile.")
    max_document_megabytes: int = _setting(100, "The largest document or sitemap, counted after decompression.")
    max_documents: int = _setting(500_000, "The most files in an imported folder, or addresses in a sitemap.")
    fetch_hosts: str = _setting("", "Hosts that may be fetched from besides a sitemap's own, between commas.")
    fetch_per_minute: int = _setting(120, "The most requests to one host in a minute. Its robots.txt may lower it.")
    fetch_timeout_seconds: int = _setting(60, "The longest that one download may take.")
    fetch_attempts: int = _setting(3, "How many times to ask for a page that fails in a way that may pass.")
    fetch_wait_seconds: int = _setting(120, "The longest wait that a host may ask for before its pages are skipped.")
    max_judgements: int = _setting(1_000_000, "The most judgements in one collection, or lines in one file of qrels.")
    max_evaluation_queries: int = _setting(10_000, "The most queries, or rated pairs, in one evaluation.")
    max_evaluation_depth: int = _setting(1_000, "The most results ranked for each query of an evaluation.")
    max_evaluation_seconds: int = _setting(120, "The longest that an evaluation may run, for anyone but the owner.")
    max_study_megabytes: int = _setting(10, "The largest table of a study or of ratings over GraphQL, decompressed.")
    max_pooled: int = _setting(5_000, "The most results to pool for judging: queries times rankings times depth.")
    max_page: int = _setting(200, "The most items on one page of results.")
    max_body_kilobytes: int = _setting(1024, "The largest GraphQL request.")
    max_query_tokens: int = _setting(5_000, "The most names, values and brackets in the text of a GraphQL query.")
    max_query_depth: int = _setting(12, "The deepest nesting of fields in a GraphQL query.")
    max_query_aliases: int = _setting(200, "The most aliases in a GraphQL query, counting each use of a fragment.")
    max_query_cost: int = _setting(200_000, "The most work for one GraphQL request. A plain value costs 1.")
    dashboard_folder: str = _setting("", "A built dashboard to serve in place of the one that was installed.")
    server_threads: int = _setting(4, "How many quick requests one server process works on at once, and how many slow.")
    max_waiting_requests: int = _setting(256, "The most quick requests that wait for a thread, and the most slow.")

    @classmethod
    def from_environment(cls) -> Self:
        given: dict[str, Any] = {}
        for setting in fields(cls):
            if text := os.environ.get(variable(setting.name)):
                if setting.type is int and not (text.isdecimal() and int(text) > 0):
                    raise BadInput(f"{variable(setting.name)} must be a whole number above 0, not {text!r}.")
                given[setting.name] = int(text) if setting.type is int else text
        return cls(**given)

    def enforce(self, limit: str, amount: float, what: str) -> None:
        """Refuse `what` if `amount` is past the setting named `limit`."""
        if amount > (most := getattr(self, limit)):
            raise OverLimit(f"{what} is over the limit of {most:,} that {variable(limit)} sets.")


def variable(setting: str) -> str:
    return f"KINPATH_{setting.upper()}"


def workspace_folder(path: str | os.PathLike[str] | None = None) -> Path:
    return Path(path or os.environ.get(variable("workspace")) or "kinpath-data").expanduser().absolute()
