import pytest

torch = pytest.importorskip("torch", reason="needs the eper extra")
torch.set_num_threads(1)
