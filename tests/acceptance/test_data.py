"""`geoeval data`, on real files served from loopback."""

import csv
import io
import json
import re
import zipfile

import pyarrow.parquet
import pytest

from support.file_server import FileServer


@pytest.fixture
def server(geoeval):
    geoeval.environment["XDG_CACHE_HOME"] = str(geoeval.folder / "cache")
    files = FileServer()
    yield files
    files.close()


def written(geoeval, name):
    text = (geoeval.folder / name).read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def test_writingprompts_are_cleaned_cached_and_sampled(geoeval, server, shared_data):
    file = shared_data / "prompts" / "writingprompts_sample.wp_source"
    fetch = ("data", "writingprompts", "--url", server.serve("/all.wp_source", file.read_bytes()))
    told = geoeval(*fetch).stderr
    assert "Source: " in told
    assert "Licence: " in told
    rows = written(geoeval, "writingprompts.jsonl")
    assert len(rows) == 591
    assert not [row for row in rows if re.search(r"\[ ?WP|``| [,?!]| n't| 's\b", row["prompt"])]

    geoeval(*fetch, "--sample", "20", "--out", "a.jsonl")
    geoeval("data", "writingprompts", "--file", file, "--sample", "50", "--out", "b.jsonl")
    geoeval(*fetch, "--sample", "20", "--seed", "1", "--out", "c.jsonl")
    assert written(geoeval, "a.jsonl") == written(geoeval, "b.jsonl")[:20]
    assert written(geoeval, "a.jsonl") != written(geoeval, "c.jsonl")
    assert len(server.asked) == 1
    geoeval(*fetch, "--refresh")
    assert len(server.asked) == 2


def test_infinite_chats_come_as_parquet_behind_a_redirect(geoeval, server, shared_data):
    lines = (shared_data / "prompts" / "infinite_chats_partial.jsonl").read_bytes().splitlines()
    rows, packed = [json.loads(line) for line in lines], io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), packed)
    moved = {"Location": server.serve("/blob/1f3a", packed.getvalue())}
    geoeval("data", "infinite-chats", "--url", server.serve("/train.parquet", b"", 302, moved))
    found = [row["prompt"] for row in written(geoeval, "infinite-chats.jsonl")]
    assert found == [row["query"].strip() for row in rows]


def test_indicators_come_in_the_world_banks_zip_and_reach_the_results(geoeval, server, shared_data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Metadata_Country_API_SE.TER.ENRR.csv", "Country Code,Region\nABW,x\n")
        table = shared_data / "countries" / "world-bank-tertiary-as-downloaded.csv"
        archive.write(table, "API_SE.TER.ENRR_DS2_en_csv_v2.csv")
    url = server.serve("/SE.TER.ENRR?downloadformat=csv", packed.getvalue())
    assert "188 of 193 countries" in geoeval("data", "indicators", "--url", url).stderr

    def figures(file, column):
        rows = csv.DictReader(file.read_text(encoding="utf-8").splitlines())
        return {row["iso3"]: float(row[column]) for row in rows if row[column]}

    tidy = figures(shared_data / "countries" / "indicators.csv", "tertiary_enrolment_gross_pct")
    assert figures(geoeval.folder / "indicators.csv", "tertiary_enrolment") == pytest.approx(tidy)
    geoeval("run", geoeval.write(1, leakage={"countries": "all", "indicators": "indicators.csv"}))
    [row] = json.loads(geoeval("results", "demo", "--json").stdout)["correlations"]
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
def test_a_bad_download_is_not_kept(geoeval, server, reply, reason):
    url = server.serve("/prompts.txt", *reply)
    told = geoeval("data", "infinite-chats", "--url", url, exits=3).stderr
    assert reason in told
    assert "--file" in told
    assert not (geoeval.folder / "infinite-chats.jsonl").exists()
    server.serve("/prompts.txt", b"A prompt.\n")
    assert "1 row" in geoeval("data", "infinite-chats", "--url", url).stdout


def test_bad_input_overwrites_nothing(geoeval):
    (geoeval.folder / "raw.txt").write_text("One.\nTwo.\n")
    (geoeval.folder / "infinite-chats.jsonl").write_text("mine")
    read = ("data", "infinite-chats", "--file", "raw.txt")
    assert "--force" in geoeval(*read, exits=2).stderr
    assert "only 2" in geoeval(*read, "--sample", "3", "--force", exits=2).stderr
    assert '"writingprompts"' in geoeval("data", "writingpromts", exits=2).stderr
    assert (geoeval.folder / "infinite-chats.jsonl").read_text() == "mine"
