from kgrec.kg.vocabulary import Vocabulary


def test_answers_are_the_same_before_and_after_the_ids_are_indexed():
    ids = ["b", "7.0", "http://x.example/a", "http://x.example/c", "http://y.example/c"]
    for typed, position in {"b": 0, "7": 1, "a": 2, "c": None, "8": None}.items():
        vocabulary = Vocabulary(ids, "item")
        assert {vocabulary.find(typed) for _ in range(50)} == {position}
