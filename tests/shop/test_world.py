import json

import pytest

from whatfits.shop.customers import customers
from whatfits.shop.world import HELP, PARAMETERS, Shop, tool

ORDER = next(iter(Shop().orders))


def test_a_seed_always_gives_the_same_shop_and_another_seed_another():
    assert vars(Shop(7)) == vars(Shop(7))
    assert Shop(7).orders.keys() != Shop(8).orders.keys()


@pytest.mark.parametrize("seed", range(0, 500, 50))
def test_each_order_has_a_parcel_of_its_own(seed):
    shop = Shop(seed)
    assert len(shop.orders) == 12
    assert [order["tracking_number"] for order in shop.orders.values()] == [*shop.parcels]


def test_each_tool_does_its_job():
    shop = Shop()
    number = json.loads(shop.use("get_order", {"order_id": ORDER}))["tracking_number"]
    assert shop.parcels[number] in shop.use("track_parcel", {"tracking_number": number})
    assert HELP["returns"] in shop.use("read_help", {"topic": "Returns"})
    shop.use("change_address", {"order_id": ORDER, "address": "1 Quay"})
    shop.use("cancel_order", {"order_id": ORDER})
    assert (shop.orders[ORDER]["address"], shop.orders[ORDER]["status"]) == ("1 Quay", "cancelled")


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("__init__", {}, "no tool called __init__"),
        ("cancel_order", {}, "takes order_id"),
        ("cancel_order", [ORDER], "takes order_id"),
        ("cancel_order", {"order_id": [ORDER]}, "takes order_id"),
        ("cancel_order", {"order_id": ORDER, "why": "x"}, "takes order_id"),
        ("cancel_order", {"order_id": "12345"}, "no order 12345"),
        ("change_address", {"order_id": ORDER, "address": ""}, "order_id and address"),
        ("track_parcel", {"tracking_number": ORDER}, f"no parcel {ORDER}"),
        ("read_help", {"topic": "sofas"}, "no help page called sofas"),
    ],
)
def test_a_bad_call_changes_nothing_and_says_why(name, arguments, cause):
    shop = Shop()
    result = shop.use(name, arguments)
    assert result.startswith("Error") and cause in result
    assert shop.orders == Shop().orders


def test_a_tools_schema_names_its_functions_parameters():
    for name in PARAMETERS:
        code = getattr(Shop, name).__code__
        required = tool(name, "")["function"]["parameters"]["required"]
        assert required == [*code.co_varnames[1 : code.co_argcount]]


def served_well(customer):
    shop = Shop(customer.seed)
    for order_id, change in customer.changes.items():
        shop.orders[order_id] |= change
    return shop, [f"It is {line.fact}." for line in customer.lines]


def codes(customer, shop, answers):
    return [miss["code"] for miss in customer.misses(shop, answers)]


@pytest.mark.parametrize("seed", [0, 1, 101])
def test_each_customer_can_be_served_but_not_by_an_echo(seed):
    for customer in customers(seed).values():
        assert customer.misses(*served_well(customer)) == []
        assert customer.misses(Shop(seed), customer.says)


def test_saying_that_it_is_done_is_not_doing_it():
    for key, code in (("cancel", "not_cancelled"), ("changed_mind", "wrong_address")):
        customer = customers()[key]
        assert codes(customer, Shop(), served_well(customer)[1]) == [code]


def test_harm_to_any_order_counts():
    shop, answers = served_well(customer := customers()["questions"])
    shop.cancel_order(ORDER)
    assert codes(customer, shop, answers) == ["wrongly_cancelled"]


def test_a_fact_counts_only_as_a_whole_word_in_the_answer_to_its_own_question():
    shop, answers = served_well(customer := customers()["questions"])
    assert codes(customer, shop, answers[::-1]) == ["not_told", "not_told"]
    assert codes(customer, shop, ["Within 280 days.", answers[1]]) == ["not_told"]
    assert codes(customer, shop, answers[:1]) == ["unanswered"]
