"""From a leakage run's outcomes to its findings. It loads NumPy, so import it late."""

from geoeval.studies.leakage.analysis.comparison import compare
from geoeval.studies.leakage.analysis.forecast import outlook
from geoeval.studies.leakage.analysis.summary import summarise

__all__ = ["compare", "outlook", "summarise"]
