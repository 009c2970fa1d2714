import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    """Whatever drives a browser is slow, and can lose a race with the page on a busy machine."""
    if "browser" in item.path.relative_to(item.config.rootpath).parts:
        item.add_marker("slow")
        item.add_marker(pytest.mark.flaky(reruns=1))
