"""The guards, the library and the jobs, against a server of the tests' own."""

import shutil
import socket
from functools import partial
from urllib.parse import quote

import psutil
import pytest

import aspogamo
from aspogamo.app.jobs import Job
from aspogamo.app.line_ups import TypedLineUp
from aspogamo.errors import InputError


@pytest.fixture
def app(serve):
    return serve()


@pytest.fixture
def match(app, sample_folder):
    return f"match/{app.post(f'results?path={quote(str(sample_folder))}')['key']}"


def test_it_listens_on_loopback_alone(app):
    sockets = psutil.Process().net_connections()
    listening = [each for each in sockets if each.status == psutil.CONN_LISTEN and each.laddr.port == app.url.port]
    assert [(each.family, each.laddr.ip) for each in listening] == [(socket.AF_INET, "127.0.0.1")]


def test_only_its_own_pages_are_answered(app):
    assert app.ask("GET", "api/library", Origin=None).status == 200
    for path in ("/", "/api/library", f"{app.url.path[:-2]}/api/library", f"{app.url.path[:-1]}x/", "/%C3%A9/"):
        assert app.ask("GET", path).status == 403, path
    for host in (f"rebound.invalid:{app.url.port}", "127.0.0.1", "127.0.0.1:1"):
        assert app.ask("GET", "api/library", Host=host, Origin=None).status == 403, host
    for origin in ("http://elsewhere.invalid", "null", "http://127.0.0.1:1"):
        assert app.ask("GET", "api/library", Origin=origin).status == 403, origin
        assert app.ask("POST", "api/quit", "{}", Origin=origin).status == 403, origin
    assert app.ask("POST", "api/quit", "{}", Origin=None).status == 403
    assert app.ask("GET", "api/quit").status == 404
    assert "frame-ancestors 'none'" in app.ask("GET", "").headers["Content-Security-Policy"]


def test_only_the_chosen_video_and_its_results_are_served(app, match, sample_folder, sample_video):
    (sample_folder / "notes.txt").write_text("private")
    (sample_folder.parent / "secret.txt").write_text("private")
    (sample_folder / "exports" / "mot").mkdir(parents=True)
    (sample_folder / "exports" / "mot" / "link.txt").symlink_to(sample_folder.parent / "secret.txt")
    assert app.ask("GET", f"api/{match}/video/file", Range="bytes=0-99").content == sample_video.read_bytes()[:100]
    report = app.ask("GET", f"api/{match}/files/report.html")
    assert report.status == 200 and report.headers["Content-Disposition"].startswith("attachment")
    names = ["notes.txt", "../secret.txt", "..%2Fsecret.txt", "exports/mot/link.txt", ".aspogamo/source.txt"]
    for path in [*(f"api/{match}/files/{name}" for name in names), "app/../server.py", "api/match/..%2F/state"]:
        assert app.ask("GET", path).status == 404, path
    assert "secret.txt" not in str(app.get(f"files?path={quote(str(sample_folder.parent))}"))


def test_another_video_at_the_old_path_is_not_played(serve, sample_folder, sample_video, tmp_path):
    video, facts = tmp_path / "kept.mp4", sample_folder / "run.json"
    shutil.copy(sample_video, video)
    facts.write_text(facts.read_text().replace(str(sample_video), str(video)))
    app = serve(partial(aspogamo.review, sample_folder))
    match = app.url.fragment[1:].removesuffix("/check")
    assert app.get(f"{match}/video") == {"piece_s": None}
    app.quit()
    video.write_bytes(sample_video.read_bytes()[::-1])
    assert "is not the video" in serve().get(f"{match}/video/file")["error"]


def test_bad_requests_get_one_line(app, match, tmp_path, sample_video):
    refusals = [
        (app.post("matches", videos=[str(tmp_path / "gone.mp4")]), "does not exist"),
        (app.post("matches", videos=[str(sample_video)], start="soon"), "start"),
        (app.post("matches", videos=[str(sample_video)], scheduler="x"), "scheduler"),
        (app.post("matches", videos=[str(sample_video)], line_up={"home": "7 Ann\n7 Bo"}), "given twice"),
        (app.post(f"results?path={quote(str(tmp_path))}"), "no finished run"),
        (app.get(f"files?path={quote(str(tmp_path / 'nowhere'))}"), "Cannot open"),
        (app.post(f"{match}/edit", action="split", pick={"track": "one"}), "track"),
        (app.post(f"{match}/undo", count=0), "nothing to undo"),
        (app.post(f"{match}/export", format="pdf"), "format"),
    ]
    for answer, cause in refusals:
        assert cause in answer["error"] and "\n" not in answer["error"]
    assert len(app.get("library")["matches"]) == 1


def test_quitting_brings_the_results_up_to_date(app, match, sample_folder):
    app.until(f"{match}/state", lambda state: state["review"].endswith("True"))
    assert "summary" in app.post(f"{match}/edit", action="name", team="home", subject=5, name="=Łukasz")
    app.quit()
    assert "=Łukasz" in aspogamo.Run(sample_folder).match.names.values()


def test_a_second_start_opens_the_first(app):
    opened = []
    aspogamo.open_app(library=app.library, on_ready=opened.append)
    assert opened == [app.address]


def test_tracking_goes_on_at_the_next_start_and_a_failure_says_why(serve, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    app = serve()
    app.post("matches", videos=[str(tmp_path / "notes.mp4")])
    key = app.get("library")["matches"][0]["key"]
    app.post(f"match/{key}/pause")
    assert app.get("library")["matches"][0]["tracking"] is None
    app.quit()
    entry = app.library / "matches" / f"{key}.json"  # as when the app is killed at work
    entry.write_text(entry.read_text().replace('"is_queued": false', '"is_queued": true'))
    (card,) = serve().until("library", lambda library: library["matches"][0]["failure"])["matches"]
    assert "is not a video" in card["failure"]


def test_the_time_left_ignores_what_was_cached():
    job = Job("", "track", {})
    for second in range(21):  # half is there at once; then a hundredth takes a second
        job.advance("Tracking", 0.5 + second / 100, 100.0 + second)
    assert 30 <= job.ends_s - 120 <= 55


def test_a_pasted_line_up_keeps_its_names_as_typed():
    typed = TypedLineUp(home="4\tvan Dijk\r\n\r\n10. محمد صلاح\nMcTominay", away="#4 - N'Golo\nSaka\t7\nRice (41)")
    assert typed.entries() == [
        ("van Dijk", 4, "home"),
        ("محمد صلاح", 10, "home"),
        ("McTominay", None, "home"),
        ("N'Golo", 4, "away"),
        ("Saka", 7, "away"),
        ("Rice", 41, "away"),
    ]
    with pytest.raises(InputError, match="no name"):
        TypedLineUp(away="9").entries()
