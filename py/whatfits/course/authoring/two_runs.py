"""What the figure of two runs shows at each call."""

from collections.abc import Mapping

from markupsafe import Markup

from whatfits.course.authoring.recorded_chats import recorded_chat, recordings
from whatfits.lab.agent.calls import CallView, gist, marked
from whatfits.lab.shared.strings import Strings
from whatfits.shop.comparing import parting


class TwoRuns:
    gist, marked = staticmethod(gist), staticmethod(marked)

    def __init__(self, customer: str, labels: Mapping[str, Markup], t: Strings) -> None:
        """`labels` are by the names of the two agents."""
        self.customer, self.labels, self.t = customer, labels, t
        self.model = recordings()["model"]
        self.readings = {agent: recorded_chat(agent, customer) for agent in labels}
        self.count = max(len(each.calls) for each in self.readings.values())
        self.parting = parting(*(each.run for each in self.readings.values()))
        self.opening = self.count - 1 if self.parting is None else self.parting

    @property
    def looks(self) -> list[str]:
        return ["wrong" if n == self.parting else "" for n in range(self.count)]

    def calls_at(self, number: int) -> dict[str, CallView]:
        """Of the runs that are this long."""
        runs = self.readings.items()
        return {agent: each.at(number) for agent, each in runs if number < len(each.calls)}

    def marks_at(self, number: int) -> set[str]:
        """What either run needed is marked in both."""
        return {mark for call in self.calls_at(number).values() for mark in call.marks}
