"""geoeval as users install it: outside the checkout, and without its extras."""

import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from support.installation import admitted, call, follow_dockerfile, link_packages, offline
from support.project import table

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
LIST_FILES = """
import geoeval, json, os
root = geoeval.__path__[0]
walk = os.walk(root, followlinks=True)
files = [os.path.relpath(os.path.join(at, name), root) for at, _, names in walk for name in names]
print(json.dumps([root, sorted(file for file in files if "__pycache__" not in file)]))
"""
IMPORT_ALL = """
import geoeval, importlib, pkgutil
for module in pkgutil.walk_packages(geoeval.__path__, "geoeval."):
    if not module.name.endswith(("__main__", "migrations.env")):
        try:
            importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            print(error.name)
"""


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


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """Only the declared dependencies."""
    return link_packages(SETTINGS["project"]["dependencies"], tmp_path_factory.mktemp("libraries"))


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    needed = ["pip", *SETTINGS["build-system"]["requires"]]
    return link_packages(needed, tmp_path_factory.mktemp("tools"))


@pytest.fixture
def install(tmp_path_factory, tools):
    def install(*source):
        """Into a new environment. Returns the folder of its programs."""
        folder = tmp_path_factory.mktemp("venv")
        call(sys.executable, "-m", "venv", "--without-pip", folder)
        call(
            folder / "bin/python", "-m", "pip", "install", "--no-deps", *source, env=offline(tools)
        )
        return folder / "bin"

    return install


@pytest.fixture
def check(repository, libraries, tmp_path):
    def check(programs):
        """It has every file of the package, and its command reads them. Returns where it lies."""
        options = {"cwd": tmp_path, "env": offline(libraries)}
        place, files = json.loads(call(programs / "python", "-c", LIST_FILES, **options))
        published = call(
            "git", "ls-files", "src/geoeval", "models", "producer", "workers", cwd=repository
        )
        names = {name.removeprefix("src/geoeval/") for name in published.splitlines()}
        assert set(files) == names - {"models", "producer", "workers"}
        call(programs / "geoeval", "init", "leakage", **options)
        assert (tmp_path / "prompts.jsonl").exists()
        return Path(place)

    return check


def test_the_wheel_from_the_sdist_runs_on_the_declared_dependencies_alone(
    repository, install, check, libraries, geoeval, endpoint, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"geoeval"}
    programs = install(wheel)
    assert check(programs).is_relative_to(programs.parent)

    command, options = programs / "geoeval", {"cwd": geoeval.folder, "env": offline(libraries)}
    lacking = call(programs / "python", "-c", IMPORT_ALL, **options).split()
    assert set(lacking) <= {"peft", "torch", "transformers"}
    refusal = subprocess.run([command, "run", "leakage.toml"], capture_output=True, **options)
    assert (refusal.returncode, b"[local]" in refusal.stderr) == (2, True)

    call(command, "init", "geocoding", **options)
    file = geoeval.folder / "geocoding.toml"
    top, rest = file.read_text().split("\n[[models]]\n")
    design = rest[rest.index("\n[geocoding]") :]
    file.write_text(top + table("\n[[models]]", geoeval.model()) + design)
    assert "is finished" in call(command, "run", file, **options)
    assert endpoint.calls > 0
    call(command, "export", "geocoding", "--out", "rows.parquet", **options)


def test_a_git_url_installs_it(repository, install, check):
    programs = install(f"git+{repository.as_uri()}")
    assert check(programs).is_relative_to(programs.parent)


def test_an_editable_install_reads_the_checkout(repository, install, check):
    assert check(install("--editable", repository)) == repository / "src/geoeval"


def test_the_dockerfiles_steps_install_it(repository, libraries, tools, check, tmp_path_factory):
    context = tmp_path_factory.mktemp("docker") / "context"
    call("git", "clone", repository, context)
    (context / ".env").write_text("OPENAI_API_KEY=secret")
    assert {".env", ".git", "tests"}.isdisjoint(name.parts[0] for name in admitted(context))
    root = context.with_name("root")
    command, path = follow_dockerfile(context, root, offline(tools, libraries))
    assert check(Path(path)).is_relative_to(root / "opt")
    assert "Usage" in call(*command, env=offline(libraries) | {"PATH": path}, cwd=root)
