import html
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal

import pytest

import rulejudge
from rulejudge.diagnosis.records import Diagnosis, Match
from rulejudge.grading.gradebook import Grade, Gradebook, Result
from rulejudge.reports.pages import with_code, write_gradebook_page, write_tolerance_page
from rulejudge.running.settings import DEFAULT_LIMITS
from rulejudge.running.verdicts import Verdict
from tests.programs import needs
from tests.support import CASES, case

HOSTILE = '"><img src=x>\x1b\udcff' + "long" * 40
CHROMIUM = [
    *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
MEASURE = """<pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({ contentWindow: view, contentDocument: page }) => ({
    opening: page.body.innerText.split("\\n")[0],
    overflow: page.documentElement.scrollWidth - view.innerWidth,
    plots: [...page.querySelectorAll(".plot svg")].map((plot) => plot.getBoundingClientRect().width),
    foreign: page.querySelectorAll("img, script, link").length,
  })));
</script>"""


def gradebook():
    match = Match("slip", "slips", "Do not slip.")
    results = [Result("001", "small", Verdict.ACCEPTED, ""), Result("002", "small", Verdict.CRASH, HOSTILE)]
    grades = [
        Grade.of("right.py", "python", [results[0], results[0]._replace(test="002")], Diagnosis()),
        Grade.of(HOSTILE, "python", results, Diagnosis([match])),
        Grade("b.c", "c", Verdict.COMPILE_ERROR, "no", compiler_log=f"first\n\t{HOSTILE}"),
        Grade("c.rs", "rust", Verdict.JURY_FAILURE, "rustc is not installed"),
    ]
    return Gradebook(
        HOSTILE,
        "onerule",
        Decimal("0.001"),
        Decimal(0),
        DEFAULT_LIMITS,
        2,
        {"small": 2},
        grades,
        {"slip": 1},
        [HOSTILE],
    )


def test_a_gradebook_keeps_text_as_text_and_gives_no_score_after_a_jury_failure(tmp_path):
    write_gradebook_page(gradebook(), tmp_path / "grades.html")
    page = (tmp_path / "grades.html").read_text(encoding="utf-8")
    assert "1 of 4 submissions passed all 2 tests." in page
    assert "&lt;img src=x&gt;\\x1b\\udcff" in page
    assert "<img" not in page
    assert re.search(r"jury failure\s+<td>-", page)
    assert re.search(r"compile error\s+<td>0/2", page)


def test_a_page_replaces_only_an_earlier_page(tmp_path):
    page, notes = tmp_path / "page.html", tmp_path / "notes.html"
    write_gradebook_page(gradebook(), page)
    rulejudge.tolerance(case("tied.in"), html=page)
    assert "is tied" in page.read_text(encoding="utf-8")

    notes.write_text("<!doctype html>my notes on rulejudge")
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for taken in (notes, tmp_path, tmp_path / "link"):
        with pytest.raises(rulejudge.RulejudgeError, match="is not a rulejudge page"):
            # It must refuse before it reads the input.
            rulejudge.tolerance("no input\n", html=taken)
    with pytest.raises(rulejudge.RulejudgeError, match="is not a rulejudge page"):
        write_gradebook_page(gradebook(), notes)
    assert notes.read_text() == "<!doctype html>my notes on rulejudge"


@pytest.mark.slow
@needs("chromium")
def test_a_browser_shows_the_verdict_first_and_fits_each_page_to_a_phone_and_a_desk(tmp_path):
    with ThreadPoolExecutor(1) as executor:
        reports = [
            rulejudge.tolerance(CASES / name, executor=executor)
            for name in ("fragile.in", "divergent.in", "pack-v1")
        ]
    for number, report in enumerate(reports):
        write_tolerance_page(replace(report, name=HOSTILE), tmp_path / f"{number}.html")
    write_gradebook_page(gradebook(), tmp_path / "3.html")
    pages = [(tmp_path / f"{number}.html").read_text(encoding="utf-8") for number in range(4)]
    assert not any(re.search(r"""(href="|url\()(?!#)|@import""", page) for page in pages)

    frames = [
        f'<iframe width={w} srcdoc="{html.escape(page)}"></iframe>' for page in pages for w in (360, 1200)
    ]
    (tmp_path / "all.html").write_text('<meta charset="utf-8">' + "".join(frames) + MEASURE, encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [*CHROMIUM, *as_root, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    shown = subprocess.run(
        [*command, (tmp_path / "all.html").as_uri()], capture_output=True, check=True, timeout=300
    ).stdout.decode()
    views = json.loads(html.unescape(re.findall(r"<pre>(\[.*\])</pre>", shown)[-1]))

    verdicts = [*(report.verdict for report in reports), "1 of 4 submissions passed all 2 tests."]
    assert [view["opening"] for view in views] == [verdict for verdict in verdicts for _ in range(2)]
    assert [len(view["plots"]) for view in views[::2]] == [3, 2, 2, 0]
    assert all(width > 250 for view in views for width in view["plots"])
    assert [view for view in views if view["overflow"] > 0 or view["foreign"]] == []


@pytest.mark.slow
def test_the_page_of_a_pack_has_the_extremes_that_verify_finds(small_pack, tmp_path, threads):
    report = rulejudge.tolerance(small_pack, html=tmp_path / "page.html", **threads)
    assert report.extremes == rulejudge.verify(small_pack, **threads).extremes != {}
    page = (tmp_path / "page.html").read_text()
    assert all(f"<td>{each.most:.4g}<td>{each.most_test}" in page for each in report.extremes.values())


def test_code_is_set_as_code_and_stays_text():
    assert with_code("`a<b` is <i>\x1b `") == "<code>a&lt;b</code> is &lt;i&gt;\\x1b `"
