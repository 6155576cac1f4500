"""Three calls in a row, which show what a model's own prefix cache saves."""

from dataclasses import replace

from whatfits.lab.answers.asking import Ask, chat_ask
from whatfits.lab.answers.known import Found, KnownAnswers

_RULES = """\
You clear a shop's queue of late orders. Follow these rules.
An order is late once it has waited for three working days.
Look up the order before you write to the customer.
If an item is sold out, give the date of the next delivery.
If no delivery is planned, offer a similar item at the same price.
Never promise a date that the warehouse has not confirmed.
A parcel that weighs more than twenty kilograms goes by freight, which takes a week.
Orders to islands take two days more, and cannot be sent by express.
If the address is incomplete, ask for it once, and wait for the reply.
If the payment failed, do not send the order. Tell the customer how to pay again.
Gifts are sent without the invoice, which goes to the buyer by mail.
A customer who has waited for ten days gets free shipping on the next order.
Refunds need a manager's approval, so pass them on.
Keep each message to three sentences, and sign it with the shop's name.
When you are done with an order, write one line about it in the log."""
CALLS = ("first", "same", "changed")


def timed_asks(attempt: int = 0) -> tuple[Ask, ...]:
    """Each attempt has a clock of its own, so that its first call finds nothing in the cache."""

    def call(second: int, order: int) -> Ask:
        system = (
            f"Time: {(9 + attempt // 60) % 24:02}:{(30 + attempt) % 60:02}:{second:02}\n{_RULES}"
        )
        user = f"Why is order A-{order} late?"
        turns = {"system": system, "user": user}
        ask = chat_ask({"role": role, "content": text} for role, text in turns.items())
        return replace(ask, writes=False)

    return call(0, 101), call(0, 202), call(5, 202)


def timings(known: KnownAnswers, attempt: int) -> dict[str, Found]:
    """Times from two machines cannot be compared, so they are all live or all recorded."""
    if known.live_model:
        return dict(zip(CALLS, map(known.live, timed_asks(attempt)), strict=True))
    return dict(zip(CALLS, map(known.recorded, timed_asks()), strict=True))
