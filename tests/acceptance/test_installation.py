"""geoeval as users install it: outside the checkout, and without its extras."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.project import table

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files that git would publish, as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    listed = call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        call(*git, *step, cwd=folder)
    return folder


@pytest.mark.timeout(600)
def test_the_wheel_and_the_git_url_both_install_a_working_command(
    repository, tmp_path_factory, geoeval, endpoint
):
    folder = tmp_path_factory.mktemp("installed")
    call(sys.executable, "-m", "build", "--outdir", folder, repository)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"geoeval"}

    call(sys.executable, "-m", "venv", folder / "venv")
    pip, command = folder / "venv/bin/pip", folder / "venv/bin/geoeval"
    # Compiling what is imported takes far less time than compiling all of SciPy.
    geoeval.environment.pop("PYTHONDONTWRITEBYTECODE", None)
    options = {"cwd": geoeval.folder, "env": geoeval.environment}
    sources = {"leakage": wheel, "geocoding": f"git+{repository.as_uri()}"}
    for study, source in sources.items():
        call(pip, "install", "--no-compile", source)
        assert "torch" not in call(pip, "list")
        call(command, "init", study, **options)
        refusal = subprocess.run([command, "run", f"{study}.toml"], capture_output=True, **options)
        assert refusal.returncode == 2
        assert b"[local]" in refusal.stderr

        file = geoeval.folder / f"{study}.toml"
        top, rest = file.read_text().split("\n[[models]]\n")
        design = rest[rest.index(f"\n[{study}]") :]
        file.write_text(top + table("\n[[models]]", geoeval.model()) + design)
        calls = endpoint.calls
        assert "is finished" in call(command, "run", file, **options)
        assert endpoint.calls > calls
        assert '"finished"' in call(command, "status", study, "--json", **options)
        call(command, "export", study, "--out", "rows.jsonl", **options)
        call(pip, "uninstall", "--yes", "geoeval")
