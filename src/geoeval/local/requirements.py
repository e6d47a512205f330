"""Whether this machine has what serving or tuning a model needs."""

from importlib.util import find_spec

from msgspec import UNSET

from geoeval.local.adapters import require_unchanged
from geoeval.models.calls import Endpoint
from geoeval.models.errors import InputError

_LOCAL_MODULES = ("torch", "transformers", "accelerate", "fastapi", "uvicorn", "openai")
_EXTRAS = {"local": _LOCAL_MODULES, "tune": (*_LOCAL_MODULES, "peft")}


def require_extra(extra: str = "local", needed_by: str = 'The provider "local"') -> None:
    """Raises `InputError` unless the extra is installed."""
    if absent := [name for name in _EXTRAS[extra] if not _is_installed(name)]:
        raise InputError(
            f'{needed_by} needs the extra "{extra}", and {", ".join(absent)} cannot be '
            f"found. In geoeval's checkout, run: pip install '.[{extra}]'. Without a checkout, "
            f"run: pip install 'geoeval[{extra}] @ git+URL', with the URL that you installed it "
            "from."
        )


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:
        return False


def require_servable(endpoint: Endpoint) -> None:
    """Raises `InputError` if a library is missing, or the adapter is no longer the run's own."""
    if endpoint.adapter is UNSET:
        require_extra()
        return
    require_extra("tune", "An adapter")
    require_unchanged(endpoint.adapter)
