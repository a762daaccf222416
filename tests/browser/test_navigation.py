from playwright.sync_api import expect


def test_back_undoes_whatever_wipes_the_set_up(visit):
    here = visit("/?trials=2&N=20&M=12&L=2&methods=gamp,genie&cell_trials=1&max_iter=20").settle()
    page, mine = here.page, here.link
    for wipe in (
        lambda: page.click("text=Is that really a bound"),
        lambda: page.click("#switch-model >> text=Compressible"),
        lambda: page.click("text=Reset everything"),
        lambda: page.select_option("#select-preset", "N=10&M=5&L=1"),
    ):
        wipe()
        page.wait_for_function("() => !location.search.includes('M=12')")
        page.go_back()
        assert here.settle(M=12).link == mine and page.input_value("#box-M") == "12"

    # The click takes the focus from the box, so its move has no answer yet.
    page.route("**/live", lambda route: None, times=1)
    page.fill("#box-M", "13")
    page.click("text=Reset everything")
    page.wait_for_function("() => location.search.includes('M=50')")
    page.go_back()
    here.settle(M=13).page.go_forward()
    page.wait_for_function("() => document.querySelector('#box-M').value === '50'")


def test_method_has_contents_keeps_its_place_and_marks_a_wide_table(visit):
    page = visit("/method", phone=True).settle().page
    page.wait_for_selector("#compressible-signals mjx-container")
    assert page.locator(".contents a").all_inner_texts() == page.locator("section[id] > h2").all_inner_texts()
    page.tap(".contents >> text=Where we depart from the slides")
    expect(page.locator("h2:text('Where we depart from the slides')")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("h1")).to_be_in_viewport()

    table = page.locator(".table.prose")
    expect(table).to_contain_class("scrolls more-right")
    assert "Scroll" in table.evaluate("(box) => getComputedStyle(box, '::before').content")
    table.evaluate("(box) => box.scrollTo(box.scrollWidth, 0)")
    expect(table).not_to_contain_class("more-right")

    link = page.locator(".departures a").nth(5)
    link.scroll_into_view_if_needed()
    place = link.bounding_box()["y"]
    link.tap()
    page.wait_for_selector(".explore")
    page.go_back()
    page.wait_for_function(
        "(y) => Math.abs(document.querySelectorAll('.departures a')[5]?.getBoundingClientRect().y - y) < 2", arg=place
    )


def test_terms_lead_to_the_glossary_and_back(visit):
    here = visit("/?trials=2&N=20&M=12&L=2&methods=gamp,bcrb,genie", phone=True).settle()
    page = here.page
    assert {"GAMP", "BCRB"} <= set(page.locator("#finding .term").all_inner_texts())
    assert page.locator(".chart-terms .term").all_inner_texts() == ["MSE"]
    page.tap("#control-snr .term")
    expect(page.locator("#term-snr")).to_be_in_viewport()
    page.go_back()
    here.settle(M=12).page.press("#evidence .term:text('seed')", "Enter")
    expect(page.locator("#term-seed")).to_be_in_viewport()

    written = page.evaluate(
        """(text) => {
          const line = document.createElement('p');
          sparsedash.terms.write(line, text);
          return [line.textContent, [...line.children].map((child) => child.textContent)];
        }""",
        text := "<b>GAMP-GN</b> & SBL-b, SBL and SBL",
    )
    assert written == [text, ["SBL-b", "SBL"]]
