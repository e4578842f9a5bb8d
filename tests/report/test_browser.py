import numpy as np
import pandas as pd

import tcm_diag

# A text's box is taller than its letters, so only the middle of it counts.
FAULTS = """() => {
  const faults = [];
  const ink = (text) => {
    const box = text.getBoundingClientRect(), upright = /rotate\\(-90/.test(text.getAttribute("transform"));
    const [dx, dy] = upright ? [0.22 * box.width, 0] : [0, 0.22 * box.height];
    return {left: box.left + dx, right: box.right - dx, top: box.top + dy, bottom: box.bottom - dy,
            text: text.textContent};
  };
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect(), boxes = [...svg.querySelectorAll("text")].map(ink);
    boxes.forEach((a, place) => {
      if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom)
        faults.push(`clipped: ${a.text}`);
      for (const b of boxes.slice(0, place))
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.push(`overlap: ${a.text} | ${b.text}`);
    });
  }
  for (const part of document.querySelectorAll("html, .table, pre"))
    if (part.scrollWidth > part.clientWidth + 1) faults.push(`too wide: ${part.innerText.slice(0, 40)}`);
  if (document.querySelector("script, b, i")) faults.push("a name became markup");
  return faults;
}"""
A4_WIDTH = 680  # pixels between the page's margins


def many_labels(folder):
    random = np.random.default_rng(1)
    labels = [f"第{number}种证候 syndrome" for number in range(45)]
    table = pd.DataFrame(random.integers(2, size=(300, 50)), columns=[*"abcde", *labels])
    table[labels] *= random.random((300, 45)) < 0.15
    tcm_diag.evaluate(table, labels="last:45", method="ig", k="2,5", folds=2, jobs=1).save(folder, lang="zh")
    return folder


def test_nothing_overlaps_is_clipped_or_is_fetched(browser, awkward_reports, tmp_path):
    page, requests, faults = browser.new_page(offline=True), [], {}
    page.on("request", lambda request: requests.append(request.url))
    reports = {name: folder / "report.html" for name, folder in awkward_reports.items()}
    reports["45 labels"] = many_labels(tmp_path) / "report.html"
    for name, report in reports.items():
        page.goto(report.as_uri())
        assert page.locator("table").count() > 0
        assert page.locator("svg").count() == len(list(report.parent.glob("*.svg")))
        for media, width in (("screen", 1000), ("print", A4_WIDTH)):
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(media=media)
            faults[name, media] = page.evaluate(FAULTS)
    assert {where: found for where, found in faults.items() if found} == {}
    assert requests == [report.as_uri() for report in reports.values()]
