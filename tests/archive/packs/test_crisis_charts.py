"""Every chart of Crisis: Sinai 1973 is missing, so its declared shapes must take a whole set."""

from hexreplay.packs.validation.pack import validate_pack
from tests.support import LIBRARY, ROOT

CRISIS = "crisis-sinai-1973"


def test_an_owner_could_enter_all_that_the_machine_plays_with(archive):
    folder = ROOT / "seeds" / "packs" / CRISIS / "stand-in"
    files = {
        path.name: path.read_text(encoding="utf-8").replace('"stand-in"', '"supplied"')
        for path in folder.glob("*.toml")
    }
    assert validate_pack(archive.library, CRISIS, files) == []
    charts = LIBRARY.title(CRISIS, "stand-in").charts
    assert [name for name, chart in charts.items() if not chart.complete] == []
