# shellcheck shell=bash
# The page in real browsers. Each starts once, for all the checks of tests/browser/checks.
# shellcheck source=tests/browser/pages.sh
. "$ROOT/tests/browser/pages.sh"

test_page_in_chromium() {
    need node chromium pdftotext
    make_pages
    node "$ROOT/tests/browser/run.js" chromium
}

test_page_in_firefox() {
    need node firefox-esr pdftotext
    make_pages
    node "$ROOT/tests/browser/run.js" firefox
}
