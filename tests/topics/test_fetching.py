"""Every request here goes to a server that the test starts on loopback."""

import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import kinpath
from kinpath.access import ANONYMOUS
from kinpath.errors import BadFile, BadInput, Forbidden, OverLimit, StoreError
from kinpath.loaders.documents import fetching
from kinpath.loaders.documents.sitemaps import parse_sitemap
from kinpath.settings import Settings

HTML = {"Content-Type": "text/html"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answers = self.server.pages.get(self.path, [(404, {}, b"")])
        status, headers, body = answers.pop(0) if len(answers) > 1 else answers[0]
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.server.sent += [self.path] * (status == 200)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            while self.path == "/drip":
                self.wfile.write(b"x")
                time.sleep(0.05)
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def sites():
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2)]
    for server in servers:
        server.pages, server.asked, server.sent, server.url = {}, [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield servers
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the fetcher asks for, which are noted and not taken."""
    asked = []
    monkeypatch.setattr(fetching, "sleep", asked.append)
    return asked


def listing(addresses, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{address}</loc></{entry}>" for address in addresses)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()


def page(text, **headers):
    return 200, HTML | headers, f"<p>{text}</p>".encode()


def test_a_site_is_fetched_politely_and_only_from_its_own_host(workspace, sites, waits):
    site, other = sites
    own = [site.url + path for path in ("/a", "/busy", "/moved", "/away", "/private/b", "/gone", "/huge", "/loop")]
    site.pages = {
        "/robots.txt": [(200, {}, b"User-agent: *\nDisallow: /private\nCrawl-delay: 5")],
        "/index.xml": [(200, {}, listing([f"{site.url}/s.xml.gz", f"{other.url}/s.xml"], "sitemapindex", "sitemap"))],
        "/s.xml.gz": [(200, {}, gzip.compress(listing([*own, f"{other.url}/x"])))],
        "/a": [page("Kites", ETag='"1"')],
        "/busy": [(429, {"Retry-After": "40"}, b""), page("Gliders")],
        "/moved": [(301, {"Location": "/busy"}, b"")],
        "/away": [(302, {"Location": f"{other.url}/x"}, b"")],
        "/huge": [(200, HTML | {"Content-Length": 10**10}, b"")],
        "/loop": [(302, {"Location": "/loop"}, b"")],
    }
    notes = " ".join(workspace.import_file(f"{site.url}/index.xml", name="site").notes)
    assert {hit.id for hit in workspace.topics("site").documents} == set(own[:3])
    assert other.asked == []
    assert "/private/b" not in site.asked
    for said in ("robots.txt forbids", "redirects to 127.0.0.1", "answered 404", "over the limit", "redirects more"):
        assert said in notes
    assert max(waits) > 30
    assert min(waits[1:]) > 0

    assert workspace.import_file(f"{site.url}/index.xml", name="site").change.revision is None
    assert site.sent.count("/a") == 1


def test_an_interrupted_import_carries_on(tmp_path, sites, waits):
    site, other = sites
    site.pages = {"/a": [page("Kites")], "/b": [page("Gliders")]}
    (sitemap := tmp_path / "sitemap.xml").write_bytes(listing([f"{site.url}/a", f"{site.url}/b", f"{other.url}/c"]))

    def interrupt(stage, done, total):
        if (stage, done) == ("Fetching pages", 1):
            raise KeyboardInterrupt

    with kinpath.open(tmp_path / "workspace") as workspace:
        workspace.import_file(sitemap, dry_run=True)
        with pytest.raises(Forbidden):
            workspace.acting_as(ANONYMOUS).import_file(sitemap)
        assert site.asked == []
        with pytest.raises(KeyboardInterrupt):
            workspace.import_file(sitemap, progress=interrupt)
        assert workspace.import_file(sitemap).collections[0].added == 2
    assert (site.sent, other.asked) == (["/a", "/b"], [])


def test_a_server_cannot_hold_an_import_for_ever(sites, waits):
    site, broken = sites
    site.pages = {"/drip": [(200, {"Content-Length": 10**6}, b"")], "/later": [(503, {"Retry-After": "9999"}, b"")]}
    broken.pages = {"/robots.txt": [(500, {}, b"")]}
    fetcher = fetching.Fetcher([fetching.host_of(it.url) for it in sites], Settings(fetch_timeout_seconds=1))
    with pytest.raises(OverLimit, match="FETCH_TIMEOUT_SECONDS"):
        fetcher.get(f"{site.url}/drip")
    with pytest.raises(OverLimit, match="FETCH_WAIT_SECONDS"):
        fetcher.get(f"{site.url}/later")
    with pytest.raises(BadFile, match="cannot be read"):
        fetcher.get(f"{broken.url}/a")
    assert broken.asked == ["/robots.txt"] * 3


def test_real_sitemaps_parse(shared_data):
    for name, start in (
        ("sitemaps_org.xml.gz", "https://www.sitemaps.org/"),
        ("midfielddata.xml", "https://midfieldr"),
    ):
        pages = parse_sitemap((shared_data / "sitemaps" / name).read_bytes(), Settings()).pages
        assert len(pages) > 5
        assert all(address.startswith(start) for address in pages)


def test_a_gzip_bomb_is_refused():
    with pytest.raises(OverLimit):
        parse_sitemap(gzip.compress(b" " * 5_000_000), Settings(max_document_megabytes=1))


def test_gzip_is_read_whole_or_not_at_all():
    assert fetching.gunzipped(gzip.compress(b"Kites ") + gzip.compress(b"fly"), Settings()) == b"Kites fly"
    with pytest.raises(BadFile, match="damaged"):
        fetching.gunzipped(gzip.compress(b"Kites fly in the wind")[:-12], Settings())


def test_a_sitemap_that_fails_deletes_none_of_its_pages(workspace, sites, waits):
    site, _ = sites
    index = listing([f"{site.url}/a.xml", f"{site.url}/b.xml"], "sitemapindex", "sitemap")
    site.pages = {"/index.xml": [(200, {}, index)], "/a": [page("Kites")], "/b": [page("Gliders")]}
    site.pages |= {f"/{name}.xml": [(200, {}, listing([f"{site.url}/{name}"]))] for name in "ab"}
    workspace.import_file(f"{site.url}/index.xml", name="site")
    for answer, deleted in (((503, {}, b""), 0), ((200, {}, listing([])), 1)):
        site.pages["/b.xml"] = [answer]
        report = workspace.import_file(f"{site.url}/index.xml", name="site", delete_missing=True)
        assert report.collections[0].deleted == deleted


def test_addresses_with_a_user_name_are_never_asked_for(workspace, sites, waits):
    site, other = sites
    disguised = f"{site.url}@127.0.0.1:{other.server_port}/x"
    site.pages = {
        "/s.xml": [(200, {}, listing([f"{site.url}/a", f"{site.url}/away", disguised]))],
        "/a": [page("Kites")],
        "/away": [(302, {"Location": disguised}, b"")],
    }
    with pytest.raises(BadInput, match="no user name") as refusal:
        workspace.import_file(site.url.replace("//", "//me:hush@") + "/s.xml", name="site")
    assert "hush" not in str(refusal.value)
    assert site.asked == []
    assert " ".join(workspace.import_file(f"{site.url}/s.xml", name="site").notes).count("no user name") == 2
    assert other.asked == []


def test_a_page_whose_date_is_unchanged_is_not_asked_for(workspace, sites, waits):
    site, _ = sites
    site.pages = {"/a": [page("Kites")]}
    for date, times in (("2020-01-01", 1), ("2020-01-01", 1), ("2020-02-01", 2)):
        dated = listing([f"{site.url}/a"]).replace(b"</loc>", f"</loc><lastmod>{date}</lastmod>".encode())
        site.pages["/s.xml"] = [(200, {}, dated)]
        workspace.import_file(f"{site.url}/s.xml", name="site")
        assert site.asked.count("/a") == times


def test_an_erased_page_is_not_left_by_an_interrupted_import(tmp_path, sites, waits):
    site, _ = sites
    site.pages = {"/s.xml": [(200, {}, listing(f"{site.url}/{name}" for name in "abc"))]}
    site.pages |= {"/a": [page("Kites")], "/b": [page("Gliders")]}

    def interrupt(stage, done, total):
        if (stage, done) == ("Fetching pages", 2):
            raise KeyboardInterrupt

    with kinpath.open(tmp_path) as workspace:
        workspace.import_file(f"{site.url}/s.xml", name="site")
        with pytest.raises(KeyboardInterrupt):
            workspace.import_file(f"{site.url}/s.xml", name="site", progress=interrupt)
        workspace.erase_record("site", f"{site.url}/a")
    [left] = (tmp_path / "fetching").glob("*/*")
    assert "Gliders" in left.read_text()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff{0}/a\r\n\r\n{0}/b#top\r\n",
        "<rss><channel><link>{0}</link><item><link>{0}/a</link></item><item><link>{0}/b</link></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="{0}/x"/><link href="{0}/a"/></entry>'
        '<entry><link rel="alternate" href="{0}/b"/></entry></feed>',
    ],
    ids=["text", "RSS", "Atom"],
)
def test_a_sitemap_may_be_text_or_a_feed(workspace, sites, waits, text):
    site, _ = sites
    site.pages = {"/map": [(200, {}, text.format(site.url).encode())], "/a": [page("Kites")], "/b": [page("Gliders")]}
    assert workspace.import_file(f"{site.url}/map", name="site").collections[0].added == 2
    assert site.sent == ["/map", "/a", "/b"]


def test_a_text_file_is_a_sitemap_only_if_it_is_called_one(load):
    addresses = "http://127.0.0.1/a\nhttp://127.0.0.1/b\n"
    assert "lists 2 pages" in load({"sitemap.txt": addresses}, dry_run=True).notes[0]
    assert load({"links.txt": addresses}, dry_run=True).collections


def test_a_page_dated_today_may_change_again_today(workspace, sites, waits):
    site, _ = sites
    today = f"</loc><lastmod>{time.strftime('%Y-%m-%d', time.gmtime())}</lastmod>".encode()
    site.pages = {"/s.xml": [(200, {}, listing([f"{site.url}/a"]).replace(b"</loc>", today))]}
    site.pages["/a"] = [page("Kites"), page("Gliders")]
    workspace.import_file(f"{site.url}/s.xml", name="site")
    assert workspace.import_file(f"{site.url}/s.xml", name="site").collections[0].updated == 1


def test_a_skipped_page_is_downloaded_again_only_once_it_changes(workspace, sites, waits):
    site, _ = sites
    site.pages = {"/s.xml": [(200, {}, listing([f"{site.url}/a", f"{site.url}/b"]))], "/a": [page("Kites")]}
    site.pages["/b"] = [(200, {"Content-Type": "image/png", "ETag": '"1"'}, b"PNG")]
    for _ in range(2):
        assert "image/png" in " ".join(workspace.import_file(f"{site.url}/s.xml", name="site").notes)
    assert site.sent.count("/b") == 1
    site.pages["/b"] = [page("Gliders", ETag='"2"')]
    assert workspace.import_file(f"{site.url}/s.xml", name="site").collections[0].added == 1
    assert not any((workspace._keeper.folder / "fetching").glob("*/*"))


def test_robots_rules_come_with_any_success_and_are_read_again_after_a_day(sites, waits, monkeypatch):
    site, _ = sites
    site.pages = {
        "/robots.txt": [(404, {}, b""), (203, {}, b"User-agent: kinpath\nDisallow: /")],
        "/a": [page("Kites")],
    }
    fetcher = fetching.Fetcher([fetching.host_of(site.url)], Settings())
    assert [fetcher.get(f"{site.url}/a").status for _ in range(2)] == [200, 200]
    monkeypatch.setattr(fetching, "ROBOTS_KEPT_SECONDS", 0)
    with pytest.raises(BadFile, match="forbids"):
        fetcher.get(f"{site.url}/a")


def test_a_failed_commit_loses_no_download(workspace, sites, waits, monkeypatch):
    site, _ = sites
    site.pages = {"/s.xml": [(200, {}, listing([f"{site.url}/a"]))], "/a": [page("Kites")]}

    def fail(*_, **__):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(workspace._keeper.store, "commit", fail)
        with pytest.raises(StoreError):
            workspace.import_file(f"{site.url}/s.xml", name="site")
    assert workspace.import_file(f"{site.url}/s.xml", name="site").collections[0].added == 1
    assert site.sent.count("/a") == 1
