import json
import sys

import pytest

from support import exact_counter
from whatfits import count_as_message, count_by_script, estimate_messages, tiktoken_counter


@pytest.mark.parametrize(
    ("lengths", "tokens"), [([], 0), ([0], 5), ([3], 5), ([400], 115), ([40, 20, 7], 34)]
)
def test_the_per_message_estimate(lengths, tokens):
    assert estimate_messages("x" * n for n in lengths) == tokens


def test_messages_counted_one_by_one_are_each_rounded_down():
    assert 10 * count_as_message("") == 50
    assert estimate_messages([""] * 10) == 55


def test_one_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="use count_as_message"):
        estimate_messages("hello")


@pytest.mark.parametrize(
    "text",
    [
        "The export stopped after the second table, and nobody was told until Monday. ",
        "匯出作業在第二個資料表之後就停止了，直到星期一才有人發現。請檢查連線設定與磁碟空間。",
        "导出任务在第二张表之后就停止了，直到周一才有人发现。请检查连接设置与磁盘空间。",
        "エクスポートは二つ目の表の後で止まり、月曜日まで誰も気づきませんでした。",
        "내보내기가 두 번째 표 다음에 멈췄고 월요일까지 아무도 알지 못했습니다. ",
        "Выгрузка остановилась после второй таблицы, и до понедельника никто об этом не знал. ",
        "Eksport zatrzymał się po drugiej tabeli i do poniedziałku nikt o tym nie wiedział. ",
        "הייצוא נעצר אחרי הטבלה השנייה, ואיש לא ידע על כך עד יום שני. ",
        "निर्यात दूसरी तालिका के बाद रुक गया और सोमवार तक किसी को पता नहीं चला। ",
        '{"order": "ORD-10417", "status": "held", "total": 120.5}, ',
        "\x1b[32m✓\x1b[0m \x1b[2mtest ok\x1b[22m\n",
        json.dumps("退款失败，请稍后再试。"),
    ],
)
def test_the_default_counter_errs_high_in_each_script(text):
    assert 0.9 < count_by_script(text * 30) / exact_counter()(text * 30) < 1.5


def test_without_tiktoken_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    with pytest.raises(ImportError, match="cl100k_base needs tiktoken: pip install tiktoken"):
        tiktoken_counter("cl100k_base")
