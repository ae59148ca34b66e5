import pytest
from driving import LAPTOP, Visitor, chromium, serving


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        yield browser.new_context(
            viewport=LAPTOP, permissions=["clipboard-read", "clipboard-write"]
        )


@pytest.fixture(scope="module")
def server(context):
    with serving() as server:
        yield server
    assert server.complaints == ""


@pytest.fixture
def visitor(context, server):
    """A fresh page. Whatever a test does with it, it must ask no other host for anything."""
    visitor = Visitor(context, server.address)
    yield visitor
    visitor.page.close()
    here = server.address.removeprefix("http")
    own = f"http{here}/", f"ws{here}/", f"blob:http{here}/", "data:"
    assert [url for url in visitor.requests if not url.startswith(own)] == []
    assert visitor.errors == []
