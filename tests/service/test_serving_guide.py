import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tests.service.servers import served

GUIDE = (Path(__file__).parents[2] / "docs" / "serving.md").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_guides_requests_are_answered(own_market, tmp_path):
    blocks = re.findall(r"```sh\n(curl.*?)\n```", GUIDE.replace("\\\n", ""), re.DOTALL)
    with served(own_market, "--workers=1") as server:
        printed = [
            subprocess.check_output(
                f"{line.replace(':8000', f':{server.port}')} --fail --silent",
                shell=True,
                cwd=tmp_path,
                env=os.environ | {"no_proxy": "*"},
            )
            for line in "\n".join(blocks).splitlines()
        ]
    listed, wished, why_not, _, explained, catalogue = (json.loads(p or "null") for p in printed)
    assert listed == own_market.recommend("u7").to_dict()
    assert wished == own_market.recommend(require="price<=30000", wish="eco-friendly").to_dict()
    assert why_not == own_market.why_not(412, "u7").to_dict()
    assert explained == own_market.explain([412, 97], "u7", tone="formal").to_dict()
    assert catalogue["noun"] == "vehicle"
    assert (tmp_path / "drivers.png").read_bytes().startswith(b"\x89PNG")
    assert server.log == ""


def test_the_guides_app_answers(cars):
    (code,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    exec(code.replace('"kgrec-demo"', repr(str(cars.path))), made := {})
    answer = TestClient(made["app"], base_url="http://127.0.0.1").get("/recommend")
    assert answer.json() == cars.recommend().to_dict()
