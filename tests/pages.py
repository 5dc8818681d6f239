"""The dashboard's pages, run without a browser."""

from html.parser import HTMLParser
from urllib.parse import parse_qs, urlsplit

from streamlit.testing.v1 import AppTest

from commitkg.ui.dashboard.site import Site


def script(site):
    from commitkg.ui.dashboard.app import draw

    draw(site)


class Page(HTMLParser):
    """What a visitor sees: the text, the tags and where each link leads."""

    def __init__(self, site, **params):
        super().__init__()
        self.site = site if isinstance(site, Site) else Site(site.snapshot.graph, local=True)
        self.app = AppTest.from_function(script, args=[self.site], default_timeout=120)
        self.visit(**params)

    def visit(self, **params):
        self.app.query_params = params
        return self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        self.text, self.tags, self.links, self.address = "", [], {}, None
        bodies = [element.proto.body for element in self.app.get("html")]
        self.feed("".join(body for body in bodies if not body.startswith(("<style", "<script"))))
        self.failed = any('role="alert"' in body for body in bodies)
        return self

    def follow(self, text):
        return self.visit(**parse_qs(urlsplit(self.links[text]).query))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.address = dict(attrs).get("href")

    def handle_data(self, data):
        self.text += data + " "
        if self.address:
            self.links.setdefault(data, self.address)
        self.address = None

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    def field(self, label):
        kinds = self.app.selectbox, self.app.multiselect, self.app.text_input, self.app.text_area
        return next(field for kind in kinds for field in kind if field.label == label)

    @property
    def params(self):
        values = self.app.query_params.items()
        return {name: value if isinstance(value, list) else [value] for name, value in values}

    @property
    def code(self):
        return [block.value for block in self.app.code]
