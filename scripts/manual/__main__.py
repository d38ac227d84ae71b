"""`update` rewrites whatever is generated in the docs. `site` builds the site in site/."""

import argparse
import sys

from scripts.manual.generated import ManualError, generated_files
from scripts.manual.pages import ROOT
from scripts.manual.site import build_site


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.manual", description=__doc__)
    parser.add_argument("action", choices=["update", "site"])
    if parser.parse_args().action == "site":
        print(f"Open {build_site()}")
        return
    try:
        files = generated_files()
    except ManualError as error:
        sys.exit(str(error))
    for path, text in files.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
            print(f"Updated {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
