import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from geoeval.local import requirements, served_model
from geoeval.models.errors import InputError
from support.local_server import ask, server
from support.needs import missing

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def extra():
    try:
        requirements.require_extra()
    except InputError as error:
        missing(str(error))


@pytest.mark.real_model
@pytest.mark.usefixtures("extra")
def test_samples_at_1_is_greedy_at_0_and_ends_with_its_parent(tmp_path):
    log = tmp_path / "server.log"
    with server(MODEL, log, TMPDIR=str(tmp_path)) as (process, port), ThreadPoolExecutor(9) as pool:
        assert process.poll() is None, log.read_text()
        assert served_model.download_notice(MODEL) is None
        calls = [("Write a story.", 1, 16)] * 5 + [("Write a story.", 0, 12)] * 3
        *replies, short = pool.map(lambda call: ask(port, *call), [*calls, ("Say hi.", 0, 60)])
        sampled, greedy = replies[:5], replies[5:]
        assert len({reply.text for reply in sampled}) >= 3
        assert len({reply.text for reply in greedy}) == 1
        assert all(reply.cut_off and reply.usage.output_tokens == 12 for reply in greedy)
        assert (short.finish_reason, short.cut_off) == ("stop", False)
        assert 0 < short.usage.output_tokens < 60

        children = psutil.Process(process.pid).children(recursive=True)
        process.stdin.close()
        assert process.wait(60) == 0
        _, alive = psutil.wait_procs(children, timeout=5)
        assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
        assert not list(tmp_path.glob("geoeval-model-*"))


@pytest.mark.usefixtures("extra")
@pytest.mark.parametrize(
    ("model", "problem"),
    [
        ("nobody/no-model", "Check its name"),
        ("not a name", "Check its name"),
        ("{}/absent", "no such folder"),
        ("{}", "no config.json"),
    ],
)
def test_a_model_that_cannot_be_served_ends_with_a_clear_last_line(tmp_path, model, problem):
    log = tmp_path / "server.log"
    with server(model.format(tmp_path), log, HF_HUB_OFFLINE="1") as (process, _):
        assert process.poll() == 1
    assert problem in log.read_text().splitlines()[-1]


@pytest.mark.usefixtures("extra")
def test_announces_only_a_download(tmp_path):
    assert "nobody/no-model" in served_model.download_notice("nobody/no-model")
    assert served_model.download_notice(str(tmp_path)) is None


@pytest.mark.usefixtures("extra")
def test_the_parent_imports_no_model_library():
    code = (
        "import sys; from geoeval.local import requirements, served_model;"
        "requirements.require_extra(); served_model.download_notice('a/b');"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "[]\n"


def test_a_missing_extra_is_bad_input_with_a_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"torch.*pip install '\.\[local\]'"):
        requirements.require_extra()
