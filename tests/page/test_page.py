"""The page in Chromium. What it shows is compared with what `Project` answers."""

from urllib.parse import urlencode

import polars as pl
from playwright.sync_api import expect

from kgrec.templates.phrases import percent
from kgrec.templates.table import match_rows
from tests.page.driving import expect_list, overflows, search, tab_to
from tests.support import CARS, ids

MARKUP = "<img src=x onerror=\"document.title='run'\"><b id=planted>"


def test_a_users_list_an_explanation_a_wish_and_a_tone(visit, market, market_site):
    page = visit(market_site)
    expect_list(page, market.recommend())
    search(page, "User", "u7")
    plain = market.recommend("u7")
    expect_list(page, plain)

    page.get_by_role("button", name="Why this?").first.click()
    dialog, why = page.get_by_role("dialog"), plain[0].explanation
    expect(dialog.locator(".reasons li")).to_contain_text(list(why.sentences))
    expect(dialog.locator(".radar .point")).to_have_count(len(why.attributes))
    *rows, overall = match_rows(why)
    expect(dialog.locator("tbody td:nth-of-type(1)")).to_contain_text([row[2] for row in rows])
    expect(dialog.locator("tbody .badge")).to_contain_text([row[4] for row in rows])
    expect(dialog.locator("tbody .share")).to_have_text([r[5] for r in rows if r[5] != "unknown"])
    expect(dialog.locator("tfoot td")).to_have_text(overall[-1])
    texts = dialog.locator(".bars li > :last-child").all_inner_texts()
    *parts, score = (float(text.replace("−", "-")) for text in texts)
    assert score == round(plain[0].score, 2)
    assert abs(sum(parts) - score) <= 0.005 * len(texts)

    dialog.get_by_role("button", name="What would change it?").click()
    what_if = market.explain(plain[0].item_id, "u7", counterfactuals=True)[0].explanation
    expect(dialog).to_contain_text(what_if.sentences[-1])
    with page.expect_download() as saved:
        dialog.get_by_role("button", name="Save the radar").click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")

    dialog.get_by_label("Tone").select_option("humorous")
    joking = market.recommend("u7", tone="humorous")
    expect(dialog.locator(".reasons").first).to_contain_text(joking[0].explanation.sentences[0])
    dialog.get_by_role("button", name="Close").click()
    expect(page.get_by_role("button", name="Why this?").first).to_be_focused()

    page.get_by_label("Price: at most").fill("6000")
    page.get_by_label("Price: at most").press("Enter")
    cheap = market.recommend("u7", tone="humorous", wish="price<=6000")
    assert ids(cheap) != ids(plain)
    expect_list(page, cheap)
    page.reload()
    expect_list(page, cheap)
    expect(page.get_by_label("Price: at most")).to_have_value("6000")
    page.go_back()
    expect_list(page, joking)
    expect(page.get_by_label("Price: at most")).to_have_value("")


def test_by_keyboard_alone_on_a_phone(visit, market, market_site):
    page = visit(market_site, width=360)
    keys = page.keyboard
    tab_to(page, page.get_by_role("combobox", name="User"))
    keys.type("u12")
    expect(page.get_by_role("option", name="u12")).to_be_visible()
    keys.press("ArrowDown")
    keys.press("Enter")
    tab_to(page, page.get_by_role("button", name="Set wishes"))
    keys.press("Enter")
    tab_to(page, page.get_by_label("Or type a wish"))
    keys.type("eco-friendly")
    keys.press("Enter")
    result = market.recommend("u12", wish="eco-friendly")
    expect_list(page, result)
    assert not overflows(page)

    place = next(at for at, item in enumerate(result) if item.explanation.attributes[0].match)
    opener = page.get_by_role("button", name="Why this?").nth(place)
    tab_to(page, opener)
    assert opener.evaluate("(button) => getComputedStyle(button).outlineStyle") == "solid"
    keys.press("Enter")
    expect(page.locator(".proof li").last).to_contain_text("It is eco-friendly")
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    assert not overflows(page)
    keys.press("Escape")
    expect(opener).to_be_focused()

    absent = next(id_ for id_ in map(str, range(100, 200)) if id_ not in ids(result))
    why_not = page.get_by_role("combobox", name="Why not")
    tab_to(page, why_not, "Shift+Tab")
    keys.type(absent)
    keys.press("Enter")
    cause = market.why_not(absent, "u12", wish="eco-friendly")[0].explanation.sentences[0]
    expect(page.get_by_role("dialog")).to_contain_text(cause)
    expect(page.get_by_role("dialog")).to_contain_text("Not on your list")
    assert not overflows(page)
    keys.press("Escape")
    expect(why_not).to_be_focused()

    tab_to(page, page.get_by_role("button", name="Remove Eco-friendly"))
    keys.press("Enter")
    expect_list(page, market.recommend("u12"))
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Show more"))
    keys.press("Enter")
    expect(page.get_by_role("button", name="Why this?").nth(10)).to_be_focused()


def test_a_slow_answer_never_replaces_a_newer_one(visit, market, market_site):
    page = visit(market_site)
    expect_list(page, market.recommend())
    # The next list is held back, and deaf to being cancelled, until it is let go.
    page.evaluate("""() => {
        const fetchNow = window.fetch;
        let isHolding = false;
        const letGo = new Promise((resolve) => (window.letGo = resolve));
        window.fetch = async (path, options) => {
            const isHeld = path === "recommend" && !isHolding && (isHolding = true);
            const response = await fetchNow(path, { ...options, signal: null });
            if (isHeld) await letGo;
            return response;
        };
    }""")
    page.get_by_label("Tone").first.select_option("formal")
    search(page, "User", "u7")
    newer = market.recommend("u7", tone="formal")
    expect_list(page, newer)
    with page.expect_response("**/facts") as last_step:
        page.evaluate("window.letGo()")
    last_step.value.finished()
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 100))")
    assert page.locator(".card h2").all_inner_texts() == [item.title for item in newer]


def test_saved_wishes_unknowns_and_tastes_are_called_what_they_are(visit, serve, build):
    project = build(
        items=CARS,
        wishes="user_id,wish,require\nann,price<=15000,year>=1990\n",
        interactions="user_id,item_id\nbob,golf\nbob,juke\nbob,galaxy\n",
    )
    site = serve(project)
    page = visit(site, "user=ann&item=mystery")
    row = page.get_by_role("row", name="Price")
    expect(row.locator("td")).to_have_text(["at most 15,000", "unknown", "? unknown"])
    page.keyboard.press("Escape")
    saved = ["SavedPrice at most 15,000", "Saved must-haveYear at least 1990"]
    chips = page.locator("#asked li")
    expect(chips).to_have_count(2)
    assert sorted(chips.all_text_contents()) == sorted(saved)
    expect(chips.get_by_role("button")).to_have_count(0)

    page.get_by_label("Or type a wish").fill("budget=30k")
    page.get_by_role("button", name="Add").click()
    expect(chips.locator("s")).to_have_text("Price at most 15,000")
    in_force = project.recommend("ann", wish="budget=30k")[0].to_dict()["explanation"]["attributes"]
    assert [each["wanted"] for each in in_force] == ["at most 30,000", "at least 1990"]

    page.goto(f"{site}#user=ann&require=price<=30000")
    expect(chips.first).to_contain_text("Must havePrice at most 30,000")
    expect(chips).to_have_count(3)
    expect(chips.locator("s")).to_have_count(0)

    first = project.recommend("bob")[0]
    page.goto(f"{site}#user=bob&item={first.item_id}")
    assert first.explanation.attributes
    expect(page.locator("tbody small")).to_have_text(
        ["Inferred taste"] * len(first.explanation.attributes)
    )
    expect(page.locator(".gauge").first).not_to_contain_text("wish")
    expect(page.locator(".gauge text").first).to_have_text(percent(first.explanation.match))


def test_must_haves_empty_lists_and_mistakes(visit, serve, cars):
    site = serve(cars)
    page = visit(site, refusals=[400, 404])
    page.get_by_label("Must have: fuel").check()
    page.get_by_label("diesel").check()
    page.get_by_label("electric", exact=True).check()
    expect(page.locator(".card h2")).to_have_count(2)
    assert set(page.locator(".card h2").all_inner_texts()) == {"Tesla Model 3", "Ford Galaxy"}
    expect(page.get_by_role("button", name="A text")).to_be_hidden()

    page.get_by_label("Must have: price").check()
    page.get_by_label("Price: at most").fill("100")
    page.get_by_label("Price: at most").press("Enter")
    expect(page.get_by_text("Nothing to recommend")).to_be_visible()
    notes = cars.recommend(require=["fuel=diesel,electric", "price<=100"]).notes
    expect(page.locator(".note")).to_have_count(len(notes))

    page.get_by_label("Or type a wish").fill("prise<=9000")
    page.get_by_label("Or type a wish").press("Enter")
    expect(page.get_by_text("Did you mean 'price'")).to_be_visible()
    assert "prise" not in page.url

    page.goto(f"{site}#wish=prise<=9000")
    expect(page.locator("#problem")).to_contain_text("Did you mean 'price'")
    expect(page.locator(".card")).to_have_count(0)
    page.get_by_role("button", name="Remove prise").click()
    expect_list(page, cars.recommend())
    expect(page.locator("#problem")).to_be_empty()


def test_a_pasted_text(visit, serve, library):
    text = f"🔭🔭 A comet near a planet\nIts orbit, by telescope. {MARKUP} Some coral too."
    page = visit(serve(library), width=360)
    page.get_by_role("textbox", name="Your text").fill(text)
    page.get_by_role("button", name="Find matches").click()
    result = library.recommend(text=text)
    expect_list(page, result)
    confidences = [percent(item.explanation.confidence) for item in result]
    expect(page.locator(".gauge text")).to_have_text(confidences)
    expect(page.locator("#after-list .cloud")).to_have_count(len(result.topics))
    assert not overflows(page)

    page.get_by_role("button", name="Why this?").first.click()
    dialog, why = page.get_by_role("dialog"), result[0].explanation
    spans = sorted(span for term in why.highlights.terms for span in term.spans)
    expect(dialog.locator("mark")).to_have_text([result.query[a:b] for a, b in spans])
    expect(dialog.locator(".document")).to_contain_text([each.title for each in why.documents])
    expect(dialog.locator(".cloud")).to_have_count(len(why.topics))
    expect(dialog.locator(".passage")).to_contain_text(MARKUP)
    expect(page.locator("#planted")).to_have_count(0)
    assert not overflows(page)


def test_markup_in_titles_values_ids_and_wishes_stays_text(visit, serve, build):
    items = pl.DataFrame(
        {
            "id": [MARKUP, "b", "c", "d"],
            "title": [f"Lamp {MARKUP}", "Desk", "Chair", "W" * 300],
            "finish": [MARKUP, MARKUP, "oak", "oak"],
        }
    )
    wishes = pl.DataFrame({"user_id": [MARKUP], "wish": ["finish=oak"]})
    project = build(items=items.write_csv(), wishes=wishes.write_csv())
    asked = {"user": MARKUP, "wish": f"title=lamp {MARKUP}"}
    page = visit(serve(project), urlencode(asked), width=360)
    expect_list(page, project.recommend(**asked))
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    expect(page.locator("#asked")).to_contain_text(MARKUP)
    page.get_by_role("combobox", name="Why not").fill("lamp")
    assert not overflows(page)
    page.get_by_role("option", name="Lamp").click()
    expect(page.locator("#explanation-title")).to_have_text(f"Lamp {MARKUP}")
    expect(page.locator("tbody")).to_contain_text(MARKUP)
    expect(page.locator("#planted, img[src=x]")).to_have_count(0)
    assert page.title() != "run"
    assert not overflows(page)


def test_awkward_values_can_be_chosen_and_long_titles_leave_room(visit, serve, build, browser):
    figures = {name: [1, 2, 3, 4] for name in ("width", "height", "depth", "legs", "drawers")}
    items = pl.DataFrame(
        {
            "id": ["a", "b", "c", "x" * 300],
            "title": ["Lamp", "Desk", "Chair", "W" * 300],
            "age_band": ["<new", "<new", "old", "old"],
        }
        | figures
    )
    project = build(items=items.write_csv())
    page = visit(serve(project), width=360)
    expect(page.locator(".card .facts").first).to_contain_text("Age band")
    assert page.locator(".card h2", has_text="WWW").bounding_box()["height"] < 120
    page.get_by_role("button", name="Set wishes").click()
    page.get_by_role("checkbox", name="<new").check()
    expect_list(page, project.recommend(wish="age_band= <new"))
    expect(page.get_by_role("checkbox", name="<new")).to_be_checked()
    page.get_by_role("button", name="Why this? WWW").click()
    expect(page.get_by_role("rowheader", name="Age band")).to_be_visible()
    assert page.locator("#explanation > header").bounding_box()["height"] < 200

    report = browser.new_page(viewport={"width": 700, "height": 800})
    report.set_content(project.report(wish="width<=2").html)
    assert report.get_by_role("columnheader", name="Score").bounding_box()["x"] < 700
    report.close()


def test_the_token_is_asked_for_once(visit, serve, cars):
    token = "a-token-made-up-for-this-test"
    page = visit(serve(cars, token=token), refusals=[401])
    page.get_by_label("Token", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That token wasn't accepted.")).to_be_visible()
    page.keyboard.type(token)
    page.keyboard.press("Enter")
    expect_list(page, cars.recommend())
    page.reload()
    expect_list(page, cars.recommend())
    assert token not in page.url
