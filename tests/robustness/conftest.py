import pytest

from robustness.shop import Shop


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return Shop(tmp_path_factory.mktemp("robustness").resolve() / "shop")
