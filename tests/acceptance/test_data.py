"""`geoeval data`, on real files served from loopback."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path

import pyarrow.parquet
import pytest
from typer.testing import CliRunner

from geoeval.cli import app
from geoeval.models.errors import InputError, ServiceError
from support.file_server import FileServer


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    files = FileServer()
    yield files
    files.close()


def data(*arguments):
    """In this process, which saves a second of imports. Returns all that it printed."""
    done = CliRunner().invoke(app, ["data", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def written(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


def test_writingprompts_are_cleaned_cached_and_sampled(server, shared_data):
    file = shared_data / "prompts" / "writingprompts_sample.wp_source"
    fetch = ("writingprompts", "--url", server.serve("/all.wp_source", file.read_bytes()))
    told = data(*fetch)
    assert "Source: " in told
    assert "Licence: " in told
    rows = written("writingprompts.jsonl")
    assert len(rows) == 591
    assert not [row for row in rows if re.search(r"\[ ?WP|``| [,?!]| n't| 's\b", row["prompt"])]

    data(*fetch, "--sample", "20", "--out", "a.jsonl")
    data("writingprompts", "--file", file, "--sample", "50", "--out", "b.jsonl")
    data(*fetch, "--sample", "20", "--seed", "1", "--out", "c.jsonl")
    assert written("a.jsonl") == written("b.jsonl")[:20]
    assert written("a.jsonl") != written("c.jsonl")
    assert len(server.asked) == 1
    data(*fetch, "--refresh")
    assert len(server.asked) == 2


def test_infinite_chats_come_as_parquet_behind_a_redirect(server, shared_data):
    lines = (shared_data / "prompts" / "infinite_chats_partial.jsonl").read_bytes().splitlines()
    rows, packed = [json.loads(line) for line in lines], io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), packed)
    moved = {"Location": server.serve("/blob/1f3a", packed.getvalue())}
    data("infinite-chats", "--url", server.serve("/train.parquet", b"", 302, moved))
    found = [row["prompt"] for row in written("infinite-chats.jsonl")]
    assert found == [row["query"].strip() for row in rows]


def test_indicators_come_in_the_world_banks_zip_and_reach_the_results(geoeval, server, shared_data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Metadata_Country_API_SE.TER.ENRR.csv", "Country Code,Region\nABW,x\n")
        table = shared_data / "countries" / "world-bank-tertiary-as-downloaded.csv"
        archive.write(table, "API_SE.TER.ENRR_DS2_en_csv_v2.csv")
    url = server.serve("/SE.TER.ENRR?downloadformat=csv", packed.getvalue())
    assert "188 of 193 countries" in data("indicators", "--url", url)

    def figures(file, column):
        rows = csv.DictReader(file.read_text(encoding="utf-8").splitlines())
        return {row["iso3"]: float(row[column]) for row in rows if row[column]}

    tidy = figures(shared_data / "countries" / "indicators.csv", "tertiary_enrolment_gross_pct")
    assert figures(Path("indicators.csv"), "tertiary_enrolment") == pytest.approx(tidy)
    geoeval("run", geoeval.write(1, leakage={"countries": "all", "indicators": "indicators.csv"}))
    [row] = json.loads(geoeval.read("results", "demo", "--json"))["correlations"]
    assert (row["indicator"], row["n"]) == ("tertiary_enrolment", 188)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((b"", 503), "503"),
        ((b"A prompt.\nAnother", 200, {"Content-Length": 900}), "cut off"),
        ((b"Please sign in.\n", 200, {"Content-Type": "text/html"}), "web page"),
        ((b'{"error": "gone"}\n',), "not this data set"),
    ],
)
def test_a_bad_download_is_not_kept(server, reply, reason):
    url = server.serve("/prompts.txt", *reply)
    with pytest.raises(ServiceError, match=f"(?s){reason}.*--file"):
        data("infinite-chats", "--url", url)
    assert not [path for path in Path().rglob("*") if path.is_file()]
    server.serve("/prompts.txt", b"A prompt.\n")
    assert "1 row" in data("infinite-chats", "--url", url)

    server.serve("/prompts.txt", *reply)
    with pytest.raises(ServiceError, match=reason):
        data("infinite-chats", "--url", url, "--refresh")
    assert "cached copy" in data("infinite-chats", "--url", url)


def test_a_failed_download_exits_3_and_shows_no_password(geoeval, server):
    url = server.url.replace("//", "//me:hunter2@") + "/gone.txt"
    cache = str(geoeval.folder / "cache")
    told = geoeval("data", "infinite-chats", "--url", url, exits=3, XDG_CACHE_HOME=cache).stderr
    assert "404" in told
    assert "hunter2" not in told


def test_bad_input_overwrites_nothing(server):
    Path("raw.txt").write_text("One.\nTwo.\n")
    Path("infinite-chats.jsonl").write_text("mine")
    read = ("infinite-chats", "--file", "raw.txt")
    for arguments, words in [
        (read, "--force"),
        ((*read, "--sample", "3", "--force"), "only 2"),
        (["writingpromts"], '"writingprompts"'),
    ]:
        with pytest.raises(InputError, match=words):
            data(*arguments)
    assert Path("infinite-chats.jsonl").read_text() == "mine"
