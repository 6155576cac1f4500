"""How the watched answer's probability spreads over a study's variants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from whatfits.course.recording.file import Recordings
from whatfits.lab.answers.asking import Ask
from whatfits.model.catalogue import Pinned

LEAST_SHARE = 0.8
"""Of the variants, for a claim to hold. Luck gives 16 of 20 less than once in a hundred times."""


@dataclass(frozen=True)
class StudyResult:
    model: str
    probabilities: Mapping[str, Sequence[float]]
    """For each condition, one for each variant."""

    @classmethod
    def of(
        cls, model: Pinned, asks: Mapping[str, list[Ask]], recordings: Recordings
    ) -> "StudyResult | None":
        """None until all of it is recorded."""
        values: dict[str, list[float]] = {name: [] for name in asks}
        for name, each in asks.items():
            for ask in each:
                if not (answer := recordings.find(model, ask)):
                    return None
                values[name].append(answer.probabilities[ask.choices[0]])
        return cls(model.name, values) if values else None

    @property
    def variants(self) -> int:
        return len(next(iter(self.probabilities.values())))

    @property
    def median(self) -> dict[str, int]:
        """In percent."""
        return {name: round(100 * median(each)) for name, each in self.probabilities.items()}

    def wins(self, more: str, less: str) -> int:
        """In how many variants the first condition has the higher probability."""
        pairs = zip(self.probabilities[more], self.probabilities[less], strict=True)
        return sum(first > second for first, second in pairs)

    def holds(self, more: str, less: str) -> bool:
        return self.wins(more, less) >= LEAST_SHARE * self.variants
