import pytest

from kgrec import KgrecError, Project
from tests.support import CARS, ids, write


def test_a_catalogue_with_no_log_is_ranked_by_match(cars):
    result = cars.recommend(wish=["seats>=7", "eco-friendly"])
    assert ids(result)[0] == "prius"
    assert ids(result)[-1] == "mystery"
    assert [item.score for item in result] == [item.explanation.match for item in result]
    assert [item.score for item in result] == sorted((item.score for item in result), reverse=True)


def test_liked_items_rank_a_catalogue_with_no_log(cars):
    result = cars.recommend(liked="prius")
    assert ids(result)[0] == "galaxy"
    assert "prius" not in ids(result)


def test_a_user_with_only_wishes(build):
    project = build(
        items=CARS,
        interactions="user_id,item_id\nu1,golf\nu2,golf\n",
        wishes="user_id,fuel\nnew,hydrogen\n",
    )
    assert ids(project.recommend("new"))[0] == "mirai"
    assert ids(project.recommend("new", wish="fuel=diesel"))[0] == "galaxy"
    assert ids(project.recommend())[0] == "golf"
    assert not (project.path / "models").exists()


def test_short_lists_are_never_padded(cars, tmp_path):
    result = cars.recommend(candidates=write(tmp_path / "c.csv", "item_id\ngolf\njuke\n"))
    assert set(ids(result)) == {"golf", "juke"}
    assert any(note.startswith("Only 2 vehicles") for note in result.notes)
    five = ["tesla", "mirai", "golf", "juke", "prius"]
    assert len(cars.recommend(candidates=five, require="price<=20000", n=2)) == 2
    assert len(cars.recommend(require="price<=5")) == 0


def test_mistyped_ids_get_near_ones(market):
    with pytest.raises(KgrecError, match=r"no user 'U17'\. Did you mean 'u17'"):
        market.recommend("U17")
    with pytest.raises(KgrecError, match=r"no item '4999'\. Did you mean '499'"):
        market.explain("4999", "u1")


def test_requirements_apply_before_candidates_are_retrieved(market):
    vehicles, log = market.tables.vehicles, market.tables.interactions
    seen = {str(item) for user, item, *_ in log.iter_rows() if user == "u2"}
    two_seaters = {
        str(item) for item, seats in vehicles.select("item_id", "seats").rows() if seats == 2
    }
    assert (
        set(ids(market.recommend("u2", require="seats<=2", n=500))) == two_seaters - seen != set()
    )


def test_wishes_move_a_known_users_list(market):
    def pickups(**options):
        rows = market.tables.vehicles
        return sum(
            rows["body"][int(i) - 1] == "pickup"
            for i in ids(market.recommend("u2", n=5, **options))
        )

    assert pickups() == 0
    assert pickups(wish="body=pickup") >= 4


def test_one_question_has_one_answer_however_it_is_asked(market):
    reopened = Project(market.path, progress=False)
    for batch in list(market.recommend_all(n=3))[::9]:
        assert reopened.recommend(batch.user_id, n=3).to_dict() == batch.to_dict()
        assert reopened.explain(batch[2].item_id, batch.user_id)[0].score == batch[2].score
        explained = reopened.explain(ids(batch), batch.user_id)
        assert [item.to_dict() for item in explained] == [item.to_dict() for item in batch]


def test_train_reports_importance_and_switches_the_model(build):
    project = build(
        items=CARS, interactions="user_id,item_id\nu1,golf\nu2,golf\nu2,kuga\nu3,juke\n"
    )
    assert sum(project.train("most-popular").importance.values()) == pytest.approx(1)
    first = project.recommend("u3")[0]
    assert (first.item_id, [d.name for d in first.explanation.drivers]) == ("golf", ["popularity"])
    with pytest.raises(KgrecError, match="Did you mean 'entity2rec'"):
        project.train("entity2vec")


def test_a_longer_list_keeps_its_top(market):
    for user in market.users[:20]:
        short, long = (
            market.recommend(user, n=n, wish="price<=9000", explain=False) for n in (3, 100)
        )
        assert ids(short) == ids(long)[:3]


def test_one_users_limits_do_not_stop_a_batch(build):
    project = build(items=CARS, wishes="user_id,require\nu1,price<=9000\nu2,seats>=7\n")
    assert [len(result) for result in project.recommend_all(require="price>=10000")] == [0, 2]


TWINS = "id,title,price,fuel,seats\n" + "".join(
    [f"t{n},Kia Niro,{20000 + n},hybrid,5\n" for n in range(300)]
    + [f"o{n},Other {n},{23000 + 900 * n},petrol,5\n" for n in range(9)]
)


def test_near_identical_listings_do_not_fill_a_list(build):
    log = "user_id,item_id\n" + "".join(f"u{n % 40},t{n % 300}\n" for n in range(900))
    project = build(items=TWINS, interactions=log)
    for result in (
        project.recommend(wish="hybrid", n=6),
        project.recommend("u1", n=6, model="most-popular"),
    ):
        assert [item.title for item in result].count("Kia Niro") == 2
        assert len(result) == 6
        assert any("near-identical" in note for note in result.notes)
    # Thinning changes ranks and never scores, and twins come back when nothing else is left.
    last = project.recommend(wish="price<=20000", n=3)[2]
    assert last.score == project.explain(last.item_id, wish="price<=20000")[0].score
    assert len(project.recommend(require="hybrid", n=6)) == 6


def test_thinning_can_be_turned_off_and_spares_what_differs(build):
    project = build(items=TWINS + "cheap,Kia Niro,5000,hybrid,5\n")
    assert "cheap" in ids(project.recommend(wish="price=20000..21000", n=12))
    with (project.path / "kgrec.toml").open("a") as settings:
        settings.write("\n[lists]\nnear_identical = 0\n")
    assert {item.title for item in project.recommend(wish="hybrid")} == {"Kia Niro"}
