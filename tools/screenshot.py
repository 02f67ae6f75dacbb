"""Retakes the README's picture, docs/replay.png: one step of a replay page, in headless Chromium."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from tools.local_server import FRACAS

ROOT = Path(__file__).resolve().parents[1]
PICTURE = ROOT / "docs/replay.png"
FIGHT, STEP = 3, 32
WIDTH, HEIGHT, SCALE = 1040, 560, 1.5

_GO_TO_STEP = f"""<script type="module">
const slider = document.getElementById("slider");
addEventListener("load", () => setTimeout(() => {{
  slider.value = {STEP};
  slider.dispatchEvent(new Event("input"));
}}, 200));
</script>"""


def take_screenshot(folder: Path) -> Path:
    replay = [*FRACAS, "replay", str(ROOT / "examples/inn.yaml"), "--fight", str(FIGHT), "--html", "-"]
    html = subprocess.check_output(replay, encoding="utf-8")
    html = re.sub(r"<meta [^>]*Content-Security-Policy[^>]*>", "", html)  # It allows only the page's own script.
    page, screenshot = folder / "replay.html", folder / "replay.png"
    page.write_text(html.replace("</body>", f"{_GO_TO_STEP}</body>"), "utf-8")
    flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile"]
    flags += [f"--window-size={WIDTH},{HEIGHT}", f"--force-device-scale-factor={SCALE}", "--virtual-time-budget=3000"]
    browser = os.environ.get("CHROMIUM", "chromium")
    subprocess.run([browser, *flags, f"--screenshot={screenshot}", page.as_uri()], check=True, timeout=120)
    return screenshot


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, Image.open(take_screenshot(Path(temporary))) as image:
        image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)
