"""Installing geoeval with no download: its dependencies are links to those that the tests use."""

import os
import shlex
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def link_packages(requirements, folder):
    """Fill a folder with what installing these would bring, and nothing else."""
    wanted, seen = list(map(Requirement, requirements)), set()
    while wanted:
        requirement = wanted.pop()
        found = distribution(requirement.name)
        for extra in {"", *requirement.extras}:
            if (found.name, extra) not in seen:
                seen.add((found.name, extra))
                needed = map(Requirement, found.requires or ())
                wanted += [r for r in needed if not r.marker or r.marker.evaluate({"extra": extra})]
    for name in {name for name, _ in seen}:
        found = distribution(name)
        tops = {
            line.partition(",")[0].partition("/")[0]
            for line in found.read_text("RECORD").split("\n")
        }
        for top in tops - {"", "..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(found.locate_file(top))
    return folder


def offline(*paths):
    """An environment in which Python finds these folders, and pip fetches and compiles nothing."""
    others = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "GEOEVAL_"))}
    # pip reads the last two inversely: 0 turns isolation and compiling off.
    pip = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_COMPILE": "0"}
    return (
        others
        | pip
        | {"PIP_CONFIG_FILE": os.devnull, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    )


def admitted(context):
    """The files and links of a folder that its .dockerignore lets through."""
    lines = (context / ".dockerignore").read_text().splitlines()
    rules = [line for line in lines if line and not line.startswith("#")]
    for path in context.rglob("*"):
        parts, kept = path.relative_to(context).parts, True
        for rule in rules:
            pattern = rule.removeprefix("!")
            names = parts if pattern.startswith("**/") else parts[:1]
            if any(fnmatch(name, pattern.removeprefix("**/")) for name in names):
                kept = rule.startswith("!")
        if kept and (path.is_symlink() or path.is_file()):
            yield Path(*parts)


def follow_dockerfile(context, root, environment):
    """Take its steps as plain commands, with `root` for /. Returns its CMD and its PATH.

    A new stage keeps only what it copies. The steps that concern the user are left out.
    """
    variables = {"PATH": str(Path(sys.executable).parent)}
    for line in filter(None, (context / "Dockerfile").read_text().splitlines()):
        step, *words = shlex.split(line.replace(" /", f" {root}/").replace("=/", f"={root}/"))
        if step == "FROM":
            if root.exists():
                root.rename(root.with_name("build"))
            root.mkdir()
        elif step == "COPY" and words[0] == "--from=build":
            source = root.with_name("build") / Path(words[1]).relative_to(root)
            shutil.copytree(source, words[2], symlinks=True)
        elif step == "COPY":
            for name in admitted(context / words[0]):
                (words[1] / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(context / words[0] / name, words[1] / name, follow_symlinks=False)
        elif step == "RUN" and words[0] != "useradd":
            call(*words, env=environment | variables, cwd=root)
        elif step == "ENV":
            variables |= dict(word.replace(":$PATH", "").split("=") for word in words)
        elif step == "CMD":
            command = [word.strip("[],") for word in words]
    return command, variables["PATH"]
