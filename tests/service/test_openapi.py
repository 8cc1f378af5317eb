"""Generated requests, valid and not, for each endpoint. KGREC_FUZZ_EXAMPLES=150 is a long run."""

import os
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from kgrec.service.app import create_app

EXAMPLES = int(os.environ.get("KGREC_FUZZ_EXAMPLES", "3"))
# Random text names no user, item or attribute, so most of it is swapped for some that does.
WISHES = st.sampled_from(["eco-friendly", "fuel=diesel,hybrid", "make!=Kia", "title=golf"]) | (
    st.builds(
        "{}{}{}".format,
        st.sampled_from(["price", "seats", "year", "mileage", "fee"]),
        st.sampled_from(["<=", ">=", "=", "<", ">"]),
        st.integers() | st.floats(),
    )
)


def known_values(project):
    described = project.describe()
    items = st.sampled_from([item["item_id"] for item in project.find_items()["items"]])
    return {
        "user": st.sampled_from(project.users or [None]),
        "item": st.lists(items, min_size=1, max_size=2),
        "liked": st.lists(items, max_size=3 * bool(project.users)),
        "candidates": st.lists(items),
        "wish": st.lists(WISHES, max_size=2),
        "require": st.lists(WISHES, max_size=1),
        "text": st.text().map("coral comet {}".format) if described["text_queries"] else st.none(),
        **{name: st.sampled_from(described[f"{name}s"] or [None]) for name in ("tone", "style")},
        **{name: st.none() for name in ("model", "explainer")},
    }


@pytest.mark.parametrize("name", ["market", "library"])
def test_no_request_gets_a_5xx_or_an_answer_unlike_its_description(name, request):
    project = request.getfixturevalue(name)
    app, known, statuses = create_app(project), known_values(project), []
    schema = schemathesis.openapi.from_dict(app.openapi())
    schema.app = app
    checks.load_all_checks()
    wanted = ["not_a_server_error", "response_schema_conformance", "content_type_conformance"]

    def ask(case, data):
        for fields in (case.query, case.body):
            for field in sorted(known.keys() & fields) if isinstance(fields, dict) else ():
                if data.draw(st.integers(0, 19)) < 19:
                    fields[field] = data.draw(known[field])
                    if fields[field] is None:
                        del fields[field]
        response = case.call(base_url="http://127.0.0.1")
        case.validate_response(response, checks=checks.CHECKS.get_by_names(wanted))
        statuses.append((case.path, response.status_code))

    seeded = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
    for result in schema.get_all_operations():
        cases = st.one_of([result.ok().as_strategy(mode) for mode in GenerationMode])
        seeded(given(cases, st.data())(lambda case, data: ask(case, data)))()
    answered = {path for path, status in statuses if status == 200}
    assert answered >= {"/recommend", "/explain", "/why-not", "/chart"}
    print(f"{len(statuses)} requests:", dict(Counter(status for _, status in statuses)))
