"""A detector, a study and a column of the report, each as someone would add it in a new file."""

from geoeval.models.calls import Message
from geoeval.models.columns import MODEL, Column, figure
from geoeval.models.display import Summary, Table
from geoeval.models.formats import percent
from geoeval.models.outcomes import Status, Verdict
from geoeval.models.settings import SettingsTable
from geoeval.studies.base import Question, Study
from geoeval.studies.leakage.detectors.base import Detector

SHARE_SCORED = Column(
    "Share scored",
    lambda row: figure("share", percent)({"share": row["denominator"] / row["planned"]}),
    "scored jobs, out of those planned.",
)


class CodeDetector(Detector):
    counts = "holds the country's ISO code"

    def find(self, answer, country):
        start = answer.text.find(country)
        return None if start < 0 else (start, start + len(country))


class EchoSettings(SettingsTable):
    words: list[str]


class Echo(Study):
    """Whether a model repeats a word. A cell is (word,)."""

    settings = EchoSettings
    answer_tokens = likely_tokens = 10
    temperature = 0.0

    @classmethod
    def prepare(cls, settings, models, read, seed=0, geoparsers=()):
        return cls({"words": settings.words})

    def conflicts(self, stored):
        return [f"{word} was removed" for word in stored.words if word not in self.words]

    @property
    def words(self):
        return self.snapshot["words"]

    def count(self, lane):
        return len(self.words)

    def cells(self, lane, seed):
        return ((word,) for word in self.words)

    def question(self, lane, cell):
        messages = [Message(role="user", content=f"Say {cell[0]}.")]
        return Question(messages=messages, sample="", context={"word": cell[0]})

    def label(self, cell):
        return "a word"

    def rules(self):
        return {}

    @classmethod
    def judge(cls, rules):
        return lambda reply, context: Verdict(
            status=Status.OK, scores={"echoed": context["word"] in reply.text}
        )

    def columns(self, result):
        return {"word": result.cell[0], "echoed": result.scores.get("echoed")}

    @classmethod
    def column_types(cls):
        return {"word": str, "echoed": bool}

    def summarise(self, results, repeats, texts=None):
        echoes = {}
        for result in results:
            echoes.setdefault(result.model, []).append(result.scores.get("echoed", False))
        rows = [{"model": name, "share": sum(own) / len(own)} for name, own in echoes.items()]
        share = Column("Echoed", figure("share", percent), "answers that hold their word.")
        return Summary(data={"echoes": rows}, tables=[Table.of("Echoes", rows, [MODEL, share])])
