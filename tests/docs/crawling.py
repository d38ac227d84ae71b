"""Follows the links of the manual as a server gives it."""

from urllib.parse import urldefrag, urljoin, urlsplit

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt().enable("table")


def targets(markdown):
    """Where its links and images lead."""
    children = (child for token in MARKDOWN.parse(markdown) for child in token.children or ())
    return [target for child in children if (target := child.attrGet("href") or child.attrGet("src"))]


def crawl(client, *paths):
    """The reply at each path that can be reached from `paths`, without leaving the server."""
    replies, pending = {}, list(paths)
    while pending:
        if (path := pending.pop()) in replies:
            continue
        replies[path] = reply = client.get(path)
        assert reply.status_code == 200, path
        if reply.headers["content-type"].startswith("text/"):
            local = (target for target in targets(reply.text) if not urlsplit(target).scheme)
            pending += (urldefrag(urljoin(path, target)).url for target in local)
    return replies
