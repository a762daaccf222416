from urllib.parse import parse_qsl, urlsplit


class Visit:
    """One open page, and what a visitor can do and see there."""

    def __init__(self, page, origin):
        self.page, self.faults = page, []
        ours = (origin + "/", "data:", "blob:")
        page.set_default_timeout(90_000)
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(ours) or self.faults.append(request.url))

    def settle(self, state="done", **link):
        """Wait until the link holds these values and the page has reached `state`."""
        self.page.wait_for_function(
            """([state, link]) => document.querySelector('#status')?.dataset.state === state
            && Object.entries(link).every(([key, value]) => new URLSearchParams(location.search).get(key) === value)""",
            arg=[state, {name: str(value) for name, value in link.items()}],
        )
        return self

    def follow(self, address):
        """As a link within the site does, without loading the scripts again."""
        self.page.evaluate(
            """(address) => {
              history.pushState(null, '', address);
              dispatchEvent(new PopStateEvent('popstate'));
            }""",
            address,
        )
        return self

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def thumb(self, name):
        return self.page.locator(f"#control-{name} [role=slider]")

    def type(self, name, text):
        self.page.fill(f"#box-{name}", text)
        self.page.press(f"#box-{name}", "Enter")

    def traces(self, chart="mse-chart"):
        data = self.page.evaluate("id => document.querySelector(`#${id} .js-plotly-plot`).data", chart)
        return {trace["meta"]: trace for trace in data if "meta" in trace}

    def text(self, selector):
        return self.page.inner_text(selector)
