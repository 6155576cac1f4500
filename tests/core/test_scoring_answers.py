import pytest

from whatfits import count_words, sample_questions, score_answers

QUESTIONS = sample_questions()


def echo(prompt):
    """Right whenever the fact is in the prompt."""
    return prompt


def test_each_question_has_its_answer_in_one_candidate_and_too_little_room_for_all():
    assert len(QUESTIONS) >= 20
    for each in QUESTIONS:
        assert sum(each.is_answered_by(item.content) for item in each.items) == 1
        assert not each.is_answered_by(each.prompt([]))
        assert sum(count_words(item.content) for item in each.items) > each.room


def test_a_packer_is_scored_beside_its_rivals():
    scores = score_answers(lambda items, room: [], echo, QUESTIONS, count_words)
    assert list(scores) == ["yours", "everything", "drop_oldest", "reference"]
    yours, everything, oldest, reference = scores.values()
    assert 0 == yours.right < oldest.right < reference.right <= everything.right == len(QUESTIONS)
    assert everything.tokens == sum(map(count_words, everything.answers))


def test_no_prompt_is_paid_for_twice():
    asked = []
    score_answers(
        lambda items, room: [item.key for item in items],
        lambda prompt: asked.append(prompt) or "",
        QUESTIONS,
    )
    assert len(asked) == len(set(asked)) > len(QUESTIONS)


def test_an_answer_must_be_whole():
    assert QUESTIONS[0].is_answered_by("In room 214.")
    assert not QUESTIONS[0].is_answered_by("In room 2140.")


def test_an_unknown_key_is_named():
    with pytest.raises(ValueError, match="no candidate has the key 'nope'"):
        score_answers(lambda items, room: ["nope"], echo, QUESTIONS)
