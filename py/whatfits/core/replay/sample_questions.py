"""Questions about an invented office, whose answers no model can know or guess."""

from dataclasses import replace

from whatfits.core.items import ContextItem
from whatfits.core.replay.answers import Question
from whatfits.core.rules.ranking import rank_by_relevance

ROOM = 22
CANDIDATES = 8
# A note, a question, and its answer. Notes come in pairs that are easy to mix up.
_NOTES = (
    ("The design review is in room 214.", "Where is the design review?", "214"),
    ("The budget review is in room 508.", "Which room is the budget review in?", "508"),
    ("Job 31 failed because of a deadlock.", "Why did job 31 fail?", "deadlock"),
    ("Job 13 failed because of a segfault.", "What made job 13 crash?", "segfault"),
    ("Order 4417 ships from Leeds.", "Where does order 4417 ship from?", "Leeds"),
    ("Order 4471 ships from Porto.", "Which city is sending order 4471?", "Porto"),
    ("Lamps can be returned within 45 days.", "How many days are there to return lamps?", "45"),
    ("Rugs can be returned within 12 days.", "How long do I have to send rugs back?", "12"),
    ("The staging server listens on port 8443.", "Which port does staging use?", "8443"),
    ("The test server listens on port 9120.", "What is the port of the test server?", "9120"),
    ("Backups run every Thursday at night.", "On which day do backups run?", "Thursday"),
    ("Invoices go out every Tuesday at noon.", "On which day are the bills sent?", "Tuesday"),
    ("The guest wifi password is marmalade.", "What is the guest wifi password?", "marmalade"),
    ("The staff wifi password is porcupine.", "What is the wifi password for staff?", "porcupine"),
    ("The billing service is written in Elixir.", "What language does billing use?", "Elixir"),
    ("The search service is written in Scala.", "What is the search service written in?", "Scala"),
    ("The spare key is in the orange drawer.", "Which drawer has the spare key?", "orange"),
    ("The first-aid kit is in the purple drawer.", "Which drawer has the bandages?", "purple"),
    ("The oak shelf costs $137.", "How much is the oak shelf?", "137"),
    ("The pine shelf costs $64.", "What is the price of the pine shelf?", "64"),
    ("The spring conference is held in Tallinn.", "Where is the spring conference?", "Tallinn"),
    ("The autumn conference is held in Nairobi.", "Where do we meet in the fall?", "Nairobi"),
    ("The old release was named Heron.", "What was the old release called?", "Heron"),
    ("The new release is named Osprey.", "What is the name of the latest version?", "Osprey"),
)


def sample_questions() -> list[Question]:
    """Each has its note, that note's twin and six others. A search by shared words ranks them."""
    questions = []
    for number, (_, text, right) in enumerate(_NOTES):
        others = [(number + 3 * n) % len(_NOTES) for n in range(1, CANDIDATES - 1)]
        notes = [*others[:3], number ^ 1, *others[3:]]
        notes.insert(number % CANDIDATES, number)  # Every age has its turn.
        items = [
            ContextItem(f"note{n + 1}", _NOTES[n][0], "evidence", 0, provenance="retrieval")
            for n in notes
        ]
        ranked = rank_by_relevance(text, items)
        items = [replace(item, priority=90 - 10 * ranked.index(item)) for item in items]
        questions.append(Question(text, right, tuple(items), ROOM))
    return questions
