"""The page of a study: plain HTML, the same whether it is served or published.

- `document.study_page` is a whole study, and `document.study_files` the files that it needs.
- `page.page` is the shell around any body, and `page.asset_files` the files that it needs.
- `figures.in_flow` and `figures.alone` lay out a figure, and `text.markdown` some text.
- `assets/reader/source.js` describes how the page gets its results.
"""
