from kgrec.templates.chart_files import save_charts

ITEMS = "id,title\n" + "".join(
    f"{name},{name.title()}\n" for name in ("old", "new", "part1", "it", *"uvwxyz")
)
FACTS = """\
subject,predicate,object
old,genre,Jazz
new,genre,Jazz
it,genre,Jazz
u,genre,Jazz
old,label,Blue Note
it,label,Blue Note
it,sequelOf,part1
"""
LOG = "user_id,item_id,timestamp\nme,part1,1\nme,old,2\nme,new,3\n"


def test_specific_and_recent_links_come_first_and_are_drawn(build, tmp_path):
    project = build(items=ITEMS, facts=FACTS, interactions=LOG)
    result = project.explain("it", "me", paths=True, model="most-popular")
    assert result[0].explanation.path_sentences == (
        "You interacted with Part1, and this one links to it: it is sequel of Part1.",
        "You interacted with Old, which shares Blue Note (label) with this.",
        "You interacted with New, which shares Jazz (genre) with this.",
        "You interacted with Old, which shares Jazz (genre) with this.",
    )
    drawing = save_charts(result, tmp_path / "charts", "svg")[1].read_text("utf-8")
    assert all(
        label in drawing for label in ("Part1", "label: Blue Note", "genre: Jazz", "sequel of")
    )


def test_of_two_equal_links_the_newer_is_the_reason(build):
    project = build(items=ITEMS, facts=FACTS, interactions=LOG)
    explainer = project._question({})[0].explainer
    snapshot = project._open()[0].snapshot
    (path,) = explainer.paths.best(
        snapshot.interactions.history(0), snapshot.catalogue.items.position("u"), 1
    )
    assert (path.past.item_id, path.recency) == ("new", 1)


def test_one_date_makes_none_newer_and_namesakes_give_one_path(build):
    items = ITEMS.replace("new,New", "new,Old")
    log = "user_id,item_id,date\nme,old,2024-01-01\nme,new,2024-01-01\n"
    project = build(items=items, facts=FACTS, interactions=log)
    (path,) = project.explain("u", "me", paths=True, model="most-popular")[0].explanation.paths
    paths = project.explain("it", "me", paths=True, model="most-popular")[0].explanation.paths
    assert [each.recency for each in (path, *paths)] == [1, 1, 1]
