"""GeoCoDe's archive holds more than its documents."""

import zipfile

import pytest

from geoeval.datasets import data_set
from geoeval.datasets.archives import read_parts
from geoeval.models.errors import InputError

DOCUMENT = b'<data id="GL001"><entity id="a" wikipedia="A" osm="1" type="way">Here.</entity></data>'


@pytest.fixture(params=["zip", "folder"])
def read(request, tmp_path):
    def read(**files):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            for stem, content in files.items():
                archive.writestr(f"repo/collection/{stem}.xml", content)
            archive.extractall(tmp_path)
        path = tmp_path / ("a.zip" if request.param == "zip" else "repo")
        return read_parts(data_set("geocode-train"), path, "the archive")

    return read


@pytest.mark.parametrize(
    "index",
    [
        b'<?xml version="1.0"?><collection><document file="GL001.xml"/></collection>',
        b'<data id="GLCollection"><entities><entity id="GL001_001"/></entities></data>',
        b'<!DOCTYPE all [<!ENTITY one SYSTEM "GL001.xml">]><all>&one;</all>',
        b"",
        b"\x89\0\xff",
    ],
)
def test_a_member_that_is_no_document_is_passed_over(read, index):
    renamed = DOCUMENT.decode().encode("utf-16")
    assert len(read(GL001=DOCUMENT, GLCollection=index, renamed=renamed)) == 2


@pytest.mark.parametrize(
    ("stem", "content"),
    [
        ("GL002", DOCUMENT[:-9]),
        ("GL002", DOCUMENT[:20]),
        ("GL002", b""),
        ("test", b"<html>Too many requests</html>"),
        ("renamed", DOCUMENT[:-9]),
    ],
)
def test_a_damaged_document_is_reported(read, stem, content):
    with pytest.raises(InputError, match=f"{stem}.xml"):
        read(GL001=DOCUMENT, **{stem: content})


def test_an_archive_with_no_document_is_refused(read):
    with pytest.raises(InputError, match="the archive holds no data file"):
        read(GLCollection=b"<collection/>")
