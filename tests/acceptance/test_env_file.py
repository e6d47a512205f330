"""Keys in a file `.env`."""

import os

import pytest

import geoeval as api
from geoeval.services.keys import KeyUnavailableError, read_key
from support.marked_key import KEY, MARK, assert_no_trace, echo, write
from support.project import table

KEYED = [{"api_key_env": "MY_KEY"}]


def keys_sent(endpoint):
    return [request.headers["authorization"].split()[1] for request in endpoint.requests]


def move_aside(geoeval, saved):
    """The run file and its `.env` go into a folder of their own, and another `.env` stays here."""
    (aside := geoeval.folder / "aside").mkdir()
    for file in geoeval.folder.glob("demo.*"):
        file.rename(aside / file.name)
    (aside / ".env").write_text(saved)
    (geoeval.folder / ".env").write_text("MY_KEY=from-here")
    return "aside/demo.toml"


@pytest.mark.parametrize(
    "saved",
    [
        b"MY_KEY=sk-a+b/${HOME}",
        b"\xef\xbb\xbfMY_KEY=sk-a+b/${HOME}\r\nOTHER=1\r\n",
        b'# Mine\nexport MY_KEY="sk-a+b/${HOME}"  # Until May\n',
        b"MY_KEY=old\n\nnot a setting\n  MY_KEY = 'sk-a+b/${HOME}' \n",
        "# Schlüssel für März\r\nMY_KEY=sk-a+b/${HOME} # neu\r\n".encode("cp1252"),
        "MY_KEY=sk-a+b/${HOME}\r\n".encode("utf-16"),
    ],
)
def test_the_file_is_read_as_people_save_it(tmp_path, monkeypatch, saved):
    (file := tmp_path / ".env").write_bytes(saved)
    assert read_key("MY_KEY", file) == "sk-a+b/${HOME}"
    monkeypatch.setenv("MY_KEY", "exported")
    assert read_key("MY_KEY", file) == "exported"


@pytest.mark.parametrize("saved", [None, "", "MY_KEY", "MY_KEY=", f'MY_KEY="{KEY}', f"{KEY}\0\1"])
def test_a_missing_key_names_the_file_and_quotes_none_of_it(tmp_path, caplog, saved):
    file = tmp_path / ".env"
    file.mkdir() if saved is None else file.write_text(saved)
    with pytest.raises(KeyUnavailableError, match=f"MY_KEY is not set.*{file}") as raised:
        read_key("MY_KEY", file)
    assert MARK not in f"{raised.value}{caplog.text}"


def test_a_run_sends_the_key_beside_its_file_and_keeps_it_nowhere(here, endpoint, capfd):
    endpoint.script = echo
    write(here)
    file, before = move_aside(here, f"MY_KEY={KEY}"), dict(os.environ)
    assert api.run(file).data["status"]["done"] == 2
    assert (set(keys_sent(endpoint)), dict(os.environ)) == ({KEY}, before)
    (here.folder / "aside/.env").unlink()
    assert_no_trace(here, "".join(capfd.readouterr()).encode())


def test_a_strangers_file_steers_no_process_and_resume_looks_here(geoeval, endpoint):
    geoeval.write(2, models=[*KEYED, {"name": "other", "api_key_env": "PYTHONHOME"}])
    saved = "MY_KEY=beside\nPYTHONHOME=/nowhere\nGEOEVAL_DATABASE_URL=nonsense"
    geoeval.command("run", move_aside(geoeval, saved), "--limit", 2, exits=3)
    assert sorted(keys_sent(endpoint)) == ["/nowhere", "beside"]
    assert str(geoeval.folder / ".env") in geoeval.command("resume", "demo", exits=2).stderr
    (geoeval.folder / ".env").write_text("MY_KEY=from-here\nPYTHONHOME=from-here")
    geoeval.command("resume", "demo")
    assert keys_sent(endpoint)[2:] == ["from-here"] * 2


def test_doctor_and_geocode_look_beside_their_run_file(geoeval, endpoint):
    (geoeval.folder / "demo.toml").write_text(table("[[models]]", geoeval.model(**KEYED[0])))
    file = move_aside(geoeval, "MY_KEY=beside")
    geoeval.command("geocode", "Lyon", "--using", file, "--model", "m", "--recaller", "none")
    geoeval.write(1, name="aside/other", models=KEYED, leakage={"prompts": "other.jsonl"})
    geoeval.command("doctor", "aside/other.toml", "--call")
    assert keys_sent(endpoint) == ["beside"] * 2


def test_a_fleets_worker_looks_in_its_own_folder(geoeval, endpoint, redis):
    geoeval.write(1, models=KEYED)
    file = move_aside(geoeval, "MY_KEY=beside")
    geoeval.start_fleet(redis, workers=1)
    geoeval.command("submit", file)
    geoeval.wait_for("finished")
    assert keys_sent(endpoint) == ["from-here"]
