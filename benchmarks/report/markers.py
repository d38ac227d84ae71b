"""Generated text in a written page: what stands between `<!-- bench:NAME -->` and `<!-- /bench -->`."""

import re
from collections.abc import Mapping

_BLOCK = re.compile(r"<!-- bench:([\w-]+) -->\n(?:(?!<!-- bench:).)*?<!-- /bench -->", re.DOTALL)


def fill(page: str, blocks: Mapping[str, str]) -> str:
    """`page` with each marked block replaced. Raises ValueError for a marker left open or unknown."""
    names = _BLOCK.findall(page)
    if len(names) != page.count("<!-- bench:"):
        raise ValueError("a <!-- bench:NAME --> marker has no <!-- /bench --> after it")
    if unknown := sorted(set(names) - set(blocks)):
        raise ValueError(f"no block is named {unknown[0]}; there are {', '.join(blocks)}")
    return _BLOCK.sub(lambda old: f"<!-- bench:{old[1]} -->\n\n{blocks[old[1]]}\n\n<!-- /bench -->", page)
