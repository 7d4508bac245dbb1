"""The report, in a real browser."""

import os
import re
import subprocess

import pytest
from support import SPEECH, cli, edit, flag_all, need, relabelled, save

import autopreasp

WORD = "<b id=x>&amp;</b>"


@pytest.fixture
def page(tmp_path):
    save(tmp_path / "study" / "anna" / "list1.wav", grid=relabelled(SPEECH.grid, "words", {"pat": WORD}))
    cli("measure", tmp_path / "study", "--out", tmp_path / "out", "--measure", "preaspiration,vot")
    flag_all(tmp_path / "out" / "anna" / "list1.TextGrid")
    assert cli("report", tmp_path / "out").exit_code == 0
    return tmp_path / "out" / "report.html"


def in_chromium(page, *options):
    need("chromium")
    quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    quiet += ["--disable-component-update", "--disable-sync", f"--user-data-dir={page.parent / 'profile'}"]
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["chromium", "--headless", *quiet, *as_root, *options, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, check=True).stdout


def test_rates_leave_out_nothing_and_the_page_needs_no_network(page):
    html = page.read_text(encoding="utf-8")
    assert re.search(r">anna, T</th><td>2</td><td>0</td><td>2</td>\s*<td>50</td>", html)
    assert re.search(r">anna, B</th><td>1</td><td>0</td><td>0</td>\s*<td>100</td>\s*<td>-\d\d\.\d</td>", html)
    assert ">anna</th>" not in html and "Pre-aspiration: 2 present, 1 absent, 0 unmeasurable.\nVOT: 3 present" in html
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="([^"]*)', html))


def test_the_browser_shows_labels_as_text_and_loads_every_picture_and_sound(page):
    # The page allows no scripts, so the probe goes into a copy that does.
    probe = """<script>onload = () => document.title = [
        document.querySelectorAll('#x').length,
        [...document.images].filter(image => image.naturalWidth > 100).length,
        [...document.querySelectorAll('audio')].filter(audio => audio.duration > 0.2).length,
        document.querySelector('figcaption b').textContent]</script>"""
    copy = page.with_name("probe.html")
    copy.write_text(page.read_text(encoding="utf-8").replace("default-src 'none';", "") + probe, encoding="utf-8")
    assert "<title>0,3,3,&lt;b id=x&gt;&amp;amp;&lt;/b&gt; [T]</title>" in in_chromium(copy, "--dump-dom")


def test_every_flagged_and_excluded_token_is_listed_however_few_pictures_are_drawn(page):
    result = page.parent / "anna" / "list1.TextGrid"
    edit(result, "auto VOT status", lambda places: [places[0]._replace(label="unmeasurable: a cough"), *places[1:]])
    html = autopreasp.write_report(page.parent, most=1).read_text(encoding="utf-8")
    assert (html.count("<figure>"), html.count("<li>anna/list1.wav at")) == (1, 4)
    assert "excluded (a cough)" in html


def test_a_missing_recording_costs_only_its_pictures(page, tmp_path):
    (tmp_path / "study" / "anna" / "list1.wav").unlink()
    cli("report", page.parent)
    assert page.read_text(encoding="utf-8").count("list1.wav does not exist") == 3
